"""`tienlen resume`"""

from tienlen_sim.cli import options
from tienlen_sim.cli.output import note
from tienlen_sim.runs.machine import Machine


def resume(
    run: options.RunFolder,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = None,
    stored_source: options.StoredSource = False,
    report: options.Report = False,
    as_json: options.Json = False,
) -> None:
    """Finish an interrupted run, or mend a damaged one."""
    from tienlen_sim.cli.results import watch_and_show
    from tienlen_sim.experiments import registry
    from tienlen_sim.report.folder import is_stale
    from tienlen_sim.runs.storage.commands import whole_run
    from tienlen_sim.shell import command

    folder = whole_run(run)
    watch_and_show(
        lambda progress: registry.resume(
            folder, Machine(workers, scheduler, time_limit, progress), stored_source
        ),
        as_json=as_json,
        report=report,
    )
    if is_stale(folder):
        note(f"Its report is out of date. To renew it: {command('report', folder)}")
