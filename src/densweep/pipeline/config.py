"""The workflow's configuration: each study's options, with its file and its folder."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from densweep.errors import InputError
from densweep.study.layout import is_output
from densweep.study.options.common import LessonOptions
from densweep.study.options.parsing import Section
from densweep.study.options.table import TableOptions
from densweep.study.results import Configuration

Folder = Annotated[str, BeforeValidator(lambda given: given or "")]


class LessonEntry(LessonOptions):
    folder: Folder = Field(default="", description="Where the study's files go.")
    enabled: bool = Field(default=True, description="Whether a plain `snakemake` runs the lesson.")


class TableEntry(TableOptions):
    folder: Folder = Field(default="", description="Where the study's files go.")
    path: Annotated[Path, AfterValidator(Path.expanduser)] = Field(description="The table's file.")

    def recorded(self) -> Configuration:
        return super().recorded() | {"path": self.path.name}

    def refuse_overwriting(self, folder: Path) -> None:
        if self.path.exists() and is_output(self.path, folder):
            raise InputError(
                f"the study would overwrite its own input, {self.path}; choose another folder"
            )


class Config(Section):
    lesson: LessonEntry = LessonEntry()
    tables: Annotated[dict[str, TableEntry], BeforeValidator(lambda given: given or {})] = Field({})

    @model_validator(mode="after")
    def _assign_folders(self) -> Self:
        for name in self.tables:
            if (
                name == "lesson"
                or name[:1] in ". "
                or not all(c.isalnum() or c in "_-. " for c in name)
            ):
                raise ValueError(
                    f"{name!r} cannot name a table: use letters, digits, spaces, _, - and ., "
                    "and not 'lesson'"
                )
        taken: dict[str, str] = {}
        for name, study in self.named().items():
            study.folder = Path(study.folder or f"results/{name}").as_posix()
            if (other := taken.setdefault(str(Path(study.folder).resolve()).lower(), name)) != name:
                raise ValueError(f"{other} and {name} would share the folder {study.folder}")
            if isinstance(study, TableEntry):
                study.refuse_overwriting(Path(study.folder))
        return self

    def named(self) -> dict[str, LessonEntry | TableEntry]:
        return {"lesson": self.lesson, **self.tables}

    def require_files(self) -> None:
        for name, table in self.tables.items():
            if not table.path.exists():
                raise InputError(f"tables.{name}.path: there is no file {table.path}")
