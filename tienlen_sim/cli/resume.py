"""`tienlen resume`"""

from tienlen_sim.cli import options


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
    from tienlen_sim.experiments import opening
    from tienlen_sim.runs.commands import whole_run

    machine = {"workers": workers, "scheduler": scheduler, "time_limit": time_limit}
    watch_and_show(
        lambda progress: opening.resume(
            whole_run(run), stored_source=stored_source, progress=progress, **machine
        ),
        as_json=as_json,
        report=report,
    )
