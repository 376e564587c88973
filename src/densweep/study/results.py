"""The results that stages pass on as JSON. docs/outputs.md describes those of the summary."""

from typing import Any, NotRequired, TypedDict

Configuration = dict[str, Any]  # the options as JSON, and for a table its file's name as `path`

Bands = dict[str, float]  # a row of dependence.csv


class Seeding(TypedDict):
    seed: int
    is_lesson: bool  # the lesson has its own, published, random numbers


class Wishes(TypedDict):
    """What the options ask of the answer."""

    use: str
    k: int | None
    parameters: dict[str, Any]  # for the method that `use` names
    why_dbscan: str  # if that is DBSCAN


class Setting(TypedDict):
    eps: float
    min_pts: int


class Outcome(Setting):
    clusters: int
    noise: int


class Recommended(Outcome):
    kind: str


class GridValues(TypedDict):
    eps: list[float]
    min_pts: list[int]


class SweepRow(Outcome):
    variant: str
    core: int
    border: int
    largest: int


class Shortlist(TypedDict):
    """What the search for a setting found, before the test has had its say."""

    grid: GridValues
    recommendations: list[Recommended]
    fallback: Recommended | None
    example: Setting
    settings_tried: int


class Decision(TypedDict):
    verdict: str | None
    recommended: Recommended | None
    alternatives: list[Recommended]
    settings_tried: int
    labelled: Setting | None
    shown: Setting


class Significance(TypedDict):
    p_value: float | None
    reason: str | None
    replicates: int
    rows_tested: int
    groups: NotRequired[list[int]]  # with clusters: the rows of each group that gaps set apart,
    view: NotRequired[str]  # and where those gaps showed


class TestResult(Significance):
    statistic: float | None
    null: list[float]
    verdict: NotRequired[str | None]  # of the separation test
    cells: NotRequired[list[Bands]]  # of the dependence test


class HoldoutResult(TypedDict):
    fitted_rows: int
    new_rows: int
    fitted_noise: float
    new_noise: float
    fitted_shares: list[float]
    new_shares: list[float]
    agreement: float


class Stability(TypedDict):
    clusters: list[float]
    holdout: HoldoutResult | None  # for DBSCAN
    agreement: NotRequired[float]  # for other methods: of two halves of the rows


class DescribedCluster(TypedDict):
    cluster: int
    size: float  # its rows, or their weight
    share: float
    traits: str
    rule: str
    rule_accuracy: float
    rule_precision: float
    rule_recall: float


class Examples(TypedDict):
    rows: list[int]  # a cluster's most typical ones, as an editor or a spreadsheet counts
    shown: dict[str, list[str]]  # their values in each column of `show`
    words: list[str] | None  # the cluster's distinctive ones; None if no text is shown


class RivalSummary(TypedDict):
    method: str
    title: str
    clusters: int


class AnswerSummary(TypedDict):
    method: str
    title: str
    parameters: dict[str, Any]
    clusters: int
    noise: int
    segments: int
    why: str
    is_convenience: bool
    runners_up: list[RivalSummary]
    alternative: RivalSummary | None


class ClassCounts(TypedDict):
    cluster: int
    rows: dict[str, int]  # of its commonest classes


class TruthMatch(TypedDict):
    column: str
    ari: float
    classes: list[ClassCounts]


class UnusualRow(TypedDict):
    row: int  # as an editor or a spreadsheet counts
    score: float
    reason: str


class UnusualRows(TypedDict):
    unusual: int
    top: list[UnusualRow]


class Explanation(TypedDict):
    answer: AnswerSummary
    setting: Setting | None  # if the answer is DBSCAN's
    largest: list[DescribedCluster]
    ranks: list[int]  # of each of `largest` by its rows, which decide its colour, from 0
    names: list[str]  # on a map with `show`, for each of `largest`
    typical: dict[str, list[float | str]]  # by clustered column, for each of `largest`
    examples: list[Examples]  # for each of `largest`, if the table is wide
    truth: TruthMatch | None
    warnings: list[str]


class MethodRow(TypedDict, total=False):
    method: str
    title: str
    family: str
    citation: str
    skipped: str | None
    parameters: dict[str, Any] | None
    rows: int | None
    clusters: int | None
    noise_share: float | None
    mean_distance_to_means: float | None
    longest_link: float | None
    silhouette: float | None
    dbcv: float | None
    truth_ari: float | None
    rows_scored: int | None
    noise_treatment: str | None
    note: str | None


class Comparison(TypedDict):
    k: int | None
    k_from: str
    methods: list[MethodRow]
    agreement: dict[str, dict[str, float]]


class BaselineMeans(TypedDict):
    noise: float | None
    random: float | None
    all: float | None
    random_range: list[float] | None


class Provenance(TypedDict):
    input: str | None
    sha256: str | None
    versions: dict[str, str]


class RowCounts(TypedDict):
    read: int
    used: int
    excluded: int


class ColumnChoice(TypedDict):
    used: list[str]
    left_out: dict[str, str]  # each with the reason


class Summary(TypedDict):
    format_version: int
    verdict: str | None
    answer: NotRequired[AnswerSummary]  # these three are not in the files of earlier releases
    outliers: NotRequired[UnusualRows]
    truth: NotRequired[TruthMatch | None]
    recommended: Recommended | None
    alternatives: list[Recommended]
    settings_tried: int
    labelled: Outcome | None
    shown: Setting
    warnings: list[str]
    rows: RowCounts
    columns: ColumnChoice
    metric: str
    scale: str
    transform: str
    grid: GridValues
    separation: Significance
    dependence: Significance
    stability: Stability | None
    baseline: BaselineMeans
    comparison: Comparison | None
    configuration: Configuration
    provenance: Provenance
