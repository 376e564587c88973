import shutil

import pytest
from faults import FILE, OUT, RUN, results
from running import densweep, shops


def _studied(table, folder):
    table.to_csv(folder / FILE, index=False)
    densweep(folder, *RUN, "--", "-j", "2")
    return folder


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    return _studied(shops(), tmp_path_factory.mktemp("undisturbed"))


@pytest.fixture(scope="session")
def expected(undisturbed):
    found = results(undisturbed / OUT)
    assert len(found) > 20
    return found


@pytest.fixture(scope="session")
def earlier(tmp_path_factory):
    return _studied(shops(rows=200, seed=1), tmp_path_factory.mktemp("earlier"))


@pytest.fixture
def fresh(tmp_path):
    """A folder with only the table."""
    shops().to_csv(tmp_path / FILE, index=False)
    return tmp_path


@pytest.fixture
def outdated(earlier, fresh):
    """A folder with the table, and the results of what the table held before."""
    shutil.copytree(earlier / OUT, fresh / OUT)
    return fresh


@pytest.fixture
def finished(undisturbed, tmp_path):
    return shutil.copytree(undisturbed, tmp_path / "copy")
