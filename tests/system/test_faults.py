"""Whatever goes wrong, earlier results stay whole, and the next run ends as an undisturbed one."""

import json
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from faults import CONFIG, DENSWEEP, OUT, RUN, hanging, results, survivors, with_fault
from running import ROOT, densweep, snakemake

SERVER = "densweep.pipeline.jobs.server"  # and each job that is forked from it
STOPS = {
    "Ctrl-C": (os.killpg, signal.SIGINT),
    "SIGTERM": (os.kill, signal.SIGTERM),
    "SIGTERM to all": (os.killpg, signal.SIGTERM),
    "SIGKILL": (os.kill, signal.SIGKILL),
    "SIGKILL to all": (os.killpg, signal.SIGKILL),
}


def stop(process, how):
    send, number = STOPS[how]
    send(process.pid, number)
    process.wait(60)


def failing(folder, fault, *options):
    env = with_fault(*fault)
    return subprocess.run(
        [DENSWEEP, *RUN, *options], cwd=folder, env=env, capture_output=True, text=True
    )


def in_private_mounts(folder, script, *arguments):
    command = ["unshare", "--map-root-user", "--mount", "bash", "-ec", script, "-", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_rerun_killed_at_every_stage_changes_nothing_until_it_ends(outdated, expected):
    before = results(outdated / OUT)
    assert failing(outdated, ("read_table", "killed")).returncode == 1
    for script, kind, how in [
        ("prepare", "writing", "Ctrl-C"),
        ("choose", "written", "SIGKILL to all"),
        ("decide", "writing", "SIGTERM to all"),
        ("cell", "written", "SIGKILL to all"),
        ("label_rows", "writing", "SIGTERM"),
        ("report", "written", "Ctrl-C"),
    ]:
        no_cells_yet = ["--", "--until", "decide"] * (script == "decide")
        with hanging([DENSWEEP, *RUN, *no_cells_yet], outdated, script, kind) as process:
            stop(process, how)
            if how == "Ctrl-C":
                assert process.returncode == 130
                assert process.stderr.read() == "Interrupted. Run the same command to go on.\n"
        assert results(outdated / OUT) == before, script
    densweep(outdated, *RUN)
    assert results(outdated / OUT) == expected


@pytest.mark.parametrize("how", [*STOPS, "a killed job"])
def test_no_process_outlives_the_command(fresh, how):
    with hanging([DENSWEEP, *RUN], fresh, "read_table") as process:
        _, job = (each for each in survivors(process, 0) if SERVER in each.cmdline())
        if how in STOPS:
            stop(process, how)
        else:
            job.kill()
            assert process.wait(60) == 1
        assert survivors(process) == []


def test_the_jobs_end_with_the_command_and_one_core_gives_the_bytes_of_two(fresh, expected):
    with hanging([DENSWEEP, *RUN], fresh, "read_table") as process:
        jobs = psutil.Process(process.pid).children(recursive=True)
        stop(process, "SIGKILL")
        assert results(fresh / OUT) == {}
        assert psutil.wait_procs(jobs, 60)[1] == []
    densweep(fresh, *RUN, "--", "-j", "1")
    assert results(fresh / OUT) == expected


def test_a_run_waits_for_jobs_that_have_outlived_their_snakemake(finished, expected):
    with hanging([DENSWEEP, *RUN, "--", "-R", "report"], finished, "report") as process:
        (snakemake_itself,) = psutil.Process(process.pid).children()
        snakemake_itself.kill()
        stop(process, "SIGKILL")
        second = subprocess.Popen([DENSWEEP, *RUN], cwd=finished, stderr=subprocess.PIPE, text=True)
        assert second.stderr.readline().startswith("Waiting for the jobs")
    assert second.communicate()[1] == ""
    assert (second.returncode, results(finished / OUT)) == (0, expected)


def test_plain_snakemake_recovers_as_documented(fresh, expected):
    (fresh / "study.json").write_text(json.dumps(CONFIG))
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-j", "2"]
    command += ["--rerun-incomplete", "--configfile", "study.json"]
    for script, kind in ("choose", "written"), ("cell", "written"), ("explain", "writing"):
        with hanging(command, fresh, script, kind) as process:
            stop(process, "SIGKILL to all")
        snakemake(fresh, CONFIG, "--unlock")
    assert not (fresh / OUT / "clusters.csv").exists()
    snakemake(fresh, CONFIG, "--rerun-incomplete")
    assert results(fresh / OUT) == expected


def test_a_second_run_on_the_folder_is_refused(outdated):
    before = results(outdated / OUT)
    with hanging([DENSWEEP, *RUN], outdated, "read_table") as process:
        second = densweep(outdated, *RUN, check=False)
        assert process.poll() is None
    assert second.stderr == f"densweep: another densweep run is writing to {OUT}\n"
    assert (second.returncode, results(outdated / OUT)) == (2, before)


def test_a_full_disk_is_named_and_the_run_goes_on_when_there_is_room(outdated, expected):
    script = """
        mkdir -p ../disk; mount -t tmpfs -o size=40m tmpfs ../disk
        cp -a . ../disk; home=$PWD; cd ../disk
        head -c "$1" /dev/zero > room; cat /dev/zero > filler 2> /dev/null || rm room
        "${@:2}" || echo "status $?"
        rm -r filler "$home"/*; cp -a . "$home"
    """
    before = results(outdated / OUT)
    for room in "0", "20K", "400K":
        full = in_private_mounts(outdated, script, room, DENSWEEP, *RUN)
        assert full.stderr == f"densweep failed: cannot write to {OUT}: No space left on device\n"
        assert (full.stdout, results(outdated / OUT)) == ("status 1\n", before)
    densweep(outdated, *RUN)
    assert results(outdated / OUT) == expected


def test_an_array_whose_last_block_finds_no_room_is_not_kept(tmp_path):
    save = """if True:
        import numpy, pathlib, densweep.pipeline.atomic
        with densweep.pipeline.atomic.AtomicFiles() as files:
            numpy.save(files.beside(pathlib.Path("disk/a.npy")), numpy.zeros(65_500, "u1"))
    """
    script = 'mkdir disk; mount -t tmpfs -o size=64k tmpfs disk; "$@" || ls -A disk'
    full = in_private_mounts(tmp_path, script, sys.executable, "-c", save)
    assert full.stderr.endswith("No space left on device\n")
    assert full.stdout == ""


@pytest.mark.parametrize("place", [OUT, "."])
def test_an_unwritable_folder_is_named(outdated, place):
    if place == ".":
        shutil.rmtree(outdated / OUT)
    script = 'mount --bind -o ro "$1" "$1"; cd "$PWD"; "${@:2}"'
    refused = in_private_mounts(outdated, script, place, DENSWEEP, *RUN)
    assert refused.stderr == f"densweep failed: cannot write to {OUT}: Read-only file system\n"
    assert refused.returncode == 1


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("import", "densweep failed: ImportError: libfoo.so"),
        ("killed", "read_table.log was killed, most likely for lack of memory"),
        ("crash", "read_table.log crashed: Segmentation fault"),
    ],
)
def test_the_terminal_shows_why_a_job_failed(fresh, kind, cause):
    command = failing(fresh, ("read_table", kind))
    assert (command.returncode, command.stderr.count("\n")) == (1, 2)
    assert cause in command.stderr
    shutil.rmtree(fresh / OUT)
    assert cause in snakemake(fresh, CONFIG, env=with_fault("read_table", kind), check=False).stderr


def test_bad_input_found_by_a_distant_job_is_still_bad_input(fresh):
    refused = failing(fresh, ("prepare", "mute"), "--columns", "spent")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert "did you mean 'spend'" in refused.stderr


def test_a_result_edited_and_moved_away_does_not_come_back_by_its_link(finished, expected):
    partial = densweep(finished, *RUN, "--", "-f", f"{OUT}/figures/sweep.png")
    assert "The study is unfinished" in partial.stderr
    (finished / OUT / "clusters.csv").write_text("my notes")
    (finished / OUT / "clusters.csv").rename(finished / "notes.csv")
    densweep(finished, *RUN)
    assert results(finished / OUT) == expected
    assert (finished / "notes.csv").read_text() == "my notes"


def test_a_result_edited_during_a_run_is_not_overwritten(finished):
    with hanging([DENSWEEP, *RUN, "--", "-R", "report"], finished, "report", "slow") as process:
        (finished / OUT / "report.html").write_text("my notes")
        (finished / "hanging").unlink()
        assert process.wait(200) == 2
        assert "report.html has been changed" in process.stderr.read()
    assert (finished / OUT / "report.html").read_text() == "my notes"


@pytest.mark.parametrize("lost", ["draft", ".snakemake"])
def test_steps_without_their_records_are_not_trusted(finished, expected, lost):
    """The first release's folders have no draft."""
    shutil.rmtree(finished / OUT / "steps" / lost)
    plan = densweep(finished, *RUN, "--", "-n").stdout
    assert all(f"rule {name}:" in plan for name in ("read_table", "prepare", "search"))
    assert results(finished / OUT) == expected
