"""The routes of the page."""

import mimetypes
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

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
from phonotax.web.jobs import Job, Workers
from phonotax.web.offers import offers
from phonotax.web.prompt import Prompt
from phonotax.web.tasks import EXPLAIN, TASKS
from phonotax.web.workspace import Form, Run, Workspace

# A result that comes this soon is shown at once, with no progress bar in between.
_PATIENCE = 0.5
routes = APIRouter()


def application() -> FastAPI:
    app = FastAPI(openapi_url=None, lifespan=_lifespan)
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
async def _lifespan(app: FastAPI) -> AsyncIterator[dict[str, Any]]:
    workers, prompt = Workers(), Prompt()
    threading.Thread(target=prompt.warm_up, daemon=True).start()
    try:
        yield {"workspace": Workspace(), "workers": workers, "prompt": prompt}
    finally:
        workers.close()


def _refused(request: Request, error: Exception) -> Response:
    status = error.status_code if isinstance(error, Refusal) else 400
    if status == 404 and "text/html" in request.headers.get("accept", ""):
        return pages.page("missing.html", request.state.workspace, status=404)
    if isinstance(error, RequestValidationError):
        return JSONResponse({"error": "This is not a request that the page makes."}, status)
    return JSONResponse({"error": str(getattr(error, "detail", error))}, status)


def _task(verb: str) -> Task:
    if verb not in TASKS:
        raise HTTPException(404, "There is no such task.")
    return TASKS[verb]


def _run(request: Request, number: int) -> Run:
    workspace: Workspace = request.state.workspace
    if number not in workspace.runs:
        raise HTTPException(404, "That result is no longer here.")
    return workspace.runs[number]


def _call(task: Task, form: Form, request: Request) -> Call:
    try:
        return task.call(form, request.state.workspace)
    except PhonotaxError as error:
        raise HTTPException(400, worded(error.message, task.wording)) from None


TheTask = Annotated[Task, Depends(_task)]
TheRun = Annotated[Run, Depends(_run)]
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
    key = workspace.add_file(name, content, columns)
    return {"key": key, "label": workspace.files[key].label, "columns": columns}


@routes.get("/tasks/{verb}")
def blank_form(request: Request, task: TheTask) -> Response:
    form = pages.filled(task, request.query_params)
    return pages.page("task.html", request.state.workspace, task=task, form=form)


@routes.post("/tasks/{verb}")
def submit(request: Request, task: TheTask, form: Filled) -> Json:
    job = Job(_call(task, form, request))
    run = request.state.workspace.add_run(task.verb, form, job)
    request.state.workers.start(job)
    return status(run)


@routes.get("/results")
def all_results(request: Request) -> Response:
    return pages.page("results.html", request.state.workspace)


@routes.get("/results/{number}")
def result(request: Request, run: TheRun) -> Response:
    task = TASKS[run.task]
    return pages.page("task.html", request.state.workspace, task=task, form=run.form, run=run)


@routes.get("/results/{number}/status")
def status(run: TheRun) -> Json:
    ended = run.job.ended.wait(_PATIENCE)
    doing, done, total = run.job.progress
    seconds = int(time.monotonic() - run.job.began)
    progress = {"doing": doing, "done": done, "total": total, "seconds": seconds}
    error = run.job.outcome.error if run.job.outcome else ""
    return {"url": run.url, "ended": ended, "error": error, **progress}


@routes.post("/results/{number}/cancel")
def cancel(request: Request, run: TheRun) -> Json:
    request.state.workers.cancel(run.job)
    return status(run)


@routes.delete("/results/{number}")
def remove(request: Request, run: TheRun) -> Json:
    request.state.workers.cancel(run.job)
    request.state.workspace.runs.pop(run.number, None)
    return {"url": "/results"}


@routes.get("/results/{number}/edit")
def edit(request: Request, run: TheRun) -> Response:
    if not run.job.result or not run.job.result.constraints:
        return RedirectResponse(run.url)
    task, form = pages.refitting(run)
    return pages.page("task.html", request.state.workspace, task=task, form=form, editing=run)


@routes.get("/results/{number}/download/{ending}")
def download(run: TheRun, ending: str) -> Response:
    result, call = run.job.result, run.job.call
    if not result or ending not in (*result.downloads, *result.plot_downloads):
        raise HTTPException(404, "This result has no such file.")
    stem = Path(result.model.name).stem if result.model else f"{call.verb}-{run.number}"
    return pages.attachment(f"{stem}.{ending}", result.download(ending, call.command))


@routes.get("/results/{number}/inputs/{index}")
def download_input(run: TheRun, index: int) -> Response:
    files = run.job.call.files
    if not 0 <= index < len(files):
        raise HTTPException(404, "This result has no such file.")
    return pages.attachment(files[index].name, files[index].content)
