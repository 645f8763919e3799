"""The routes of the page."""

import mimetypes
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Body, Depends, FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException as Refusal

from phonotax.arrays import Json
from phonotax.errors import PhonotaxError, worded
from phonotax.report.html import stylesheet
from phonotax.web import pages
from phonotax.web.calls import Call
from phonotax.web.forms import Task
from phonotax.web.guard import Guard
from phonotax.web.jobs import Workers
from phonotax.web.offers import offers
from phonotax.web.project import Project
from phonotax.web.prompt import Prompt
from phonotax.web.runs import Form, Run
from phonotax.web.tasks import EXPLAIN, TASKS
from phonotax.web.workspace import Workspace

# A result that comes this soon is shown at once, with no progress bar in between.
_PATIENCE = 0.5
routes = APIRouter()


def application(project: Project) -> FastAPI:
    app = FastAPI(openapi_url=None, lifespan=partial(_lifespan, project))
    app.add_middleware(Guard)
    for error in (PhonotaxError, Refusal, RequestValidationError):
        app.add_exception_handler(error, _refused)
    # The Windows registry may call these plain text, which a browser would then not use.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.include_router(routes)
    return app


@asynccontextmanager
async def _lifespan(project: Project, app: FastAPI) -> AsyncIterator[dict[str, Any]]:
    workers, prompt = Workers(), Prompt()
    threading.Thread(target=prompt.warm_up, daemon=True).start()
    try:
        yield {"workspace": Workspace(project), "workers": workers, "prompt": prompt}
    finally:
        workers.close()


def _refused(request: Request, error: Exception) -> Response:
    status = error.status_code if isinstance(error, Refusal) else 400
    if status == 404 and "text/html" in request.headers.get("accept", ""):
        run = request.state.workspace.runs.get(request.path_params.get("key"))
        removed = run if run and run.removed else None
        return pages.page("missing.html", request.state.workspace, status=404, run=removed)
    if isinstance(error, RequestValidationError):
        return JSONResponse({"error": "This is not a request that the page makes."}, status)
    return JSONResponse({"error": str(getattr(error, "detail", error))}, status)


def _task(verb: str) -> Task:
    if verb not in TASKS:
        raise HTTPException(404, "There is no such task.")
    return TASKS[verb]


def _any_run(request: Request, key: str) -> Run:
    workspace: Workspace = request.state.workspace
    if not (run := workspace.runs.get(key)):
        raise HTTPException(404, "That result was deleted, or is in another project.")
    return run


def _run(request: Request, key: str) -> Run:
    if (run := _any_run(request, key)).removed:
        raise HTTPException(404, request.state.workspace.absence(key))
    return run


def _call(task: Task, form: Form, request: Request) -> Call:
    try:
        return task.call(form, request.state.workspace)
    except PhonotaxError as error:
        raise HTTPException(400, worded(error.message, task.wording)) from None


TheTask = Annotated[Task, Depends(_task)]
TheRun = Annotated[Run, Depends(_run)]
AnyRun = Annotated[Run, Depends(_any_run)]
Filled = Annotated[dict[str, list[str]], Body()]


@routes.get("/")
def home(request: Request) -> Response:
    form = pages.filled(EXPLAIN, request.query_params)
    return pages.page("explain.html", request.state.workspace, task=EXPLAIN, form=form)


@routes.post("/explain")
def explain(request: Request, form: Filled) -> Json:
    call = _call(EXPLAIN, form, request)
    outcome, symbols = request.state.prompt.answer(call)
    return {"html": pages.render("answer.html", outcome=outcome, call=call), "symbols": symbols}


@routes.post("/offers/{verb}")
def offer(request: Request, verb: str, form: Filled) -> Json:
    task = EXPLAIN if verb == EXPLAIN.verb else _task(verb)
    return offers(task, form, request.state.workspace, request.state.prompt)


@routes.get("/report.css")
def report_style() -> Response:
    return Response(stylesheet(), media_type="text/css")


@routes.post("/files")
async def upload(request: Request, name: str) -> Json:
    workspace, content = request.state.workspace, await request.body()
    columns = await run_in_threadpool(request.state.prompt.columns, content)
    key = await run_in_threadpool(workspace.add_file, name, content, columns)
    return {"key": key, "label": workspace.files[key].label, "columns": columns}


@routes.get("/tasks/{verb}")
def blank_form(request: Request, task: TheTask) -> Response:
    form = pages.filled(task, request.query_params)
    return pages.page("task.html", request.state.workspace, task=task, form=form)


@routes.post("/tasks/{verb}")
def submit(request: Request, task: TheTask, form: Filled) -> Json:
    workspace: Workspace = request.state.workspace
    page = urlsplit(request.headers.get("referer", "")).path
    shown = workspace.runs.get(page.removeprefix("/results/"))
    with workspace.lock:  # No other form may take the model's name meanwhile.
        run, job = workspace.add_run(form, _call(task, form, request), shown)
    request.state.workers.start(job)
    return status(request, run)


@routes.get("/results")
def all_results(request: Request, removed: str = "") -> Response:
    workspace = request.state.workspace
    return pages.page("results.html", workspace, just_removed=workspace.runs.get(removed))


@routes.get("/results/{key}")
def result(request: Request, run: TheRun) -> Response:
    workspace = request.state.workspace
    shown = {"task": TASKS[run.task], "form": run.form, "outcome": workspace.outcome(run)}
    return pages.page("task.html", workspace, run=run, **shown)


@routes.get("/results/{key}/status")
def status(request: Request, run: AnyRun) -> Json:
    workspace: Workspace = request.state.workspace
    job = workspace.jobs.get(run.key)
    if job and not job.ended.wait(_PATIENCE):
        doing, done, total = job.progress
        seconds = int(time.monotonic() - job.began)
        progress = {"doing": doing, "done": done, "total": total, "seconds": seconds}
        return {"url": run.url, "ended": False, "error": "", **progress}
    outcome = None if run.state == "done" else workspace.outcome(run)
    return {"url": run.url, "ended": True, "error": outcome.error if outcome else "", "done": 0}


@routes.post("/results/{key}/cancel")
def cancel(request: Request, run: AnyRun) -> Json:
    if job := request.state.workspace.jobs.get(run.key):
        request.state.workers.cancel(job)
    return status(request, run)


@routes.delete("/results/{key}")
@routes.post("/results/{key}/remove")
def remove(request: Request, run: AnyRun) -> Json:
    cancel(request, run)
    request.state.workspace.remove(run)
    return {"url": f"/results?removed={run.key}"}


@routes.post("/results/{key}/restore")
def restore(request: Request, run: AnyRun) -> Json:
    request.state.workspace.restore(run)
    return {"url": run.url}


@routes.post("/removed/delete")
def delete_results(request: Request) -> Json:
    """Only those that the page named, since another tab may have removed more."""
    workspace, keys = request.state.workspace, request.query_params.getlist("key")
    workspace.delete(run for run in workspace.newest_first(removed=True) if run.key in keys)
    return {"url": "/results"}


@routes.post("/files/{key}/delete")
def delete_upload(request: Request, key: str) -> Json:
    request.state.workspace.delete(uploads=[key])
    return {"url": "/results"}


@routes.get("/results/{key}/edit")
def edit(request: Request, run: TheRun) -> Response:
    outcome = request.state.workspace.outcome(run)
    if not outcome or not outcome.constraints or not outcome.model:
        return RedirectResponse(run.url)
    task, form = pages.refitting(run, outcome.model, outcome.constraints)
    return pages.page("task.html", request.state.workspace, task=task, form=form, editing=run)


@routes.get("/results/{key}/download/{ending}")
def download(request: Request, run: TheRun, ending: str) -> Response:
    result = request.state.workspace.outcome(run)
    if not result or not result.has_file(ending):
        raise HTTPException(404, "This result has no such file.")
    name = (run.model_name or result.model.name) if result.model else f"{run.task}-{run.number}"
    with request.state.prompt.turn if ending in result.plot_downloads else nullcontext():
        content = result.download(ending, run.command)
    return pages.attachment(f"{Path(name).stem}.{ending}", content)


@routes.get("/results/{key}/inputs/{index}")
def download_input(request: Request, run: TheRun, index: int) -> Response:
    if not 0 <= index < len(run.inputs):
        raise HTTPException(404, "This result has no such file.")
    file = request.state.workspace.inputs(run)[index].opened()
    return pages.attachment(file.name, file.content)
