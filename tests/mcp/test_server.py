"""The server, as the SDK's own client sees it."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial

import duckdb
import psutil
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from gitledger.cli import load_commands
from gitledger.errors import QueryError
from gitledger.mcp.limits import Page
from gitledger.mcp.sandbox import require_plain_query, seal
from gitledger.store.database import Database
from tests.support import ROOT, Repo, run, task, wait_until

SERVER = (sys.executable, "-P", "-m", "gitledger", "mcp")  # Like the installed command, it imports nothing from `.`.
ENDLESS = "select sum(hash(range)) from range(1000000000000000)"
# One call of one function, in which DuckDB does not look for an interrupt.
DEAF = "select levenshtein(repeat('a', 900000), repeat('b', 900000))"


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def start(self, tool, /, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def ask(self, tool, /, *, is_error=False, **arguments):
        result = self.start(tool, **arguments).result(100)
        [content] = result.content
        assert result.is_error == is_error, content.text
        return content.text

    def value(self, query):
        [value] = json.loads(self.ask("sql", query=query).splitlines()[0]).values()
        return value


@contextmanager
def serving(folder, *options):
    """Start a server, which must say nothing on standard error."""
    command, *arguments = map(str, [*SERVER, *options])
    server = StdioServerParameters(command=command, args=arguments, cwd=folder, env=dict(os.environ))
    log = folder.parent / "server.log"
    with (
        log.open("w") as errors,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(server, errors))) as client,
    ):
        yield Agent(portal, client)
    assert log.read_text() == ""


def calls_below(process):
    """Return the processes of the running calls: each leads a group."""
    calls = []
    for each in process.children(recursive=True):
        with suppress(ProcessLookupError):  # It may have ended since it was listed, as git's processes soon do.
            calls += [each] * (os.getpgid(each.pid) == each.pid)
    return calls


def is_busy(call):
    with suppress(psutil.NoSuchProcess):
        return call.cpu_times().user > 0.5


def files_below(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def story(shared_repo):
    repo = shared_repo
    trap = "raise SystemExit('a module of the repository was imported')\n"
    repo.commit("Plan", {"plan/a.md": task("doing", extra="milestone: v1\n"), "multiprocessing.py": trap})
    repo.commit("feat: log in for T-1", {"src/login.py": "a = 1\n", "plan/b.md": task("ready", "T-2")})
    repo.git("tag", "v1.0")
    repo.commit("fix: crash on login", {"src/login.py": "a = 2\n", "plan/a.md": task("done")}, author="Bo")
    repo.commit("fix: wrong count")
    repo.commit("docs: explain", {"README.md": "Hello\n"})
    return repo


@pytest.fixture(scope="module")
def agent(story):
    with serving(story.path, "--max-megabytes", 300) as agent:
        yield agent


def test_tools_are_read_only_described_and_have_their_commands_options(agent):
    tools = agent.portal.call(agent.client.list_tools).tools
    names = "schema sql search show review history board fixes events notes features"
    assert " ".join(tool.name for tool in tools) == names
    commands, manual = load_commands().commands, (ROOT / "docs/agents.md").read_text()
    not_for_agents = {"repo", "db", "config", "verbose", "no_update", "workspace", "verbatim", "file", "progress"}
    not_for_agents |= {"fail_on", "follow"}  # A tool has no exit status, and must come to an end.
    for tool in tools:
        arguments = tool.input_schema["properties"]
        options = {each.opts[-1].lstrip("-").replace("-", "_") for each in commands[tool.name].params}
        assert set(arguments) == options - not_for_agents
        assert all(each["description"] and f"`{name}`" in manual for name, each in arguments.items())
        assert all(isinstance(each["type"], str) and "anyOf" not in each for each in arguments.values())
        assert tool.annotations.read_only_hint
        assert "1,000 rows or lines, 50,000 bytes, 30 seconds and 300 MB" in tool.description


def test_a_deep_layer_is_built_on_need(agent):
    assert agent.value("select author from blame where path = 'src/login.py'") == "Bo"


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        ({"view": "fixes"}, "schema fixes"),
        ({"query": "from fixes order by date"}, "sql 'from fixes order by date' --format jsonl"),
        ({"thing": "src", "limit": 1}, "show src --limit 1"),
        ({"author": "bo", "status": "done", "since": "2020-01-01"}, "history --author bo --status done"),
        ({"at": "v1.0", "where": ["milestone=v1"], "all": True}, "board --at v1.0 --where milestone=v1 --all"),
        ({"path": "src", "range": "v1.0..", "patch": True}, "fixes --path src --range v1.0.. --patch"),
        ({"limit": 1, "format": "jsonl"}, "fixes --limit 1 --format jsonl"),
        ({"all": True}, "notes --all"),
        ({"kind": "indexed,fix_landed", "limit": 2}, "events --kind indexed,fix_landed --limit 2"),
        ({"max_commits": 4}, "features --max-commits 4"),
        ({"status": "", "since": "", "entity": "", "type": None, "limit": None, "all": None, "format": ""}, "history"),
        ({"at": "", "where": None, "all": True}, "board --all"),
        ({"path": "", "missing_from": "", "range": "", "confidence": None}, "fixes"),
    ],
)
def test_a_tool_answers_like_its_command(agent, story, arguments, command):
    story.ledger.update(layers=["lines"])  # Otherwise whichever of the two is first remarks that it builds the layer.
    answer, printed = agent.ask(command.split()[0], **arguments), story.run(*shlex.split(command))
    assert printed.stdout.strip()
    assert answer == f"{printed.stdout.rstrip()}\n\n{printed.stderr}".rstrip()


def test_calls_at_once_all_see_a_new_commit(agent, story):
    count = agent.value("select count(*) from commits")
    story.commit()
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(agent.value, [f"select count(*) + {n} from commits" for n in (0, 1, 2)])) == [
            count + n for n in (1, 2, 3)
        ]


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("sql", {"query": "from comits"}, "comits does not exist"),
        ("sql", {"query": " "}, "the query is empty"),
        ("sql", {}, "query: Field required"),
        ("show", {"thing": "--help"}, "history has no commit"),
        ("fixes", {"sinse": "7d"}, "sinse: Extra inputs"),
        ("fixes", {"since": "soon"}, "since: give an age"),
        ("notes", {"subject": "a\0..b"}, "NUL"),
        ("board", {"where": [" =x"]}, "where: String should match"),
    ],
)
def test_an_error_has_a_cause_and_a_hint(agent, tool, arguments, cause):
    text = agent.ask(tool, is_error=True, **arguments)
    assert text.startswith("error: ")
    assert cause in text
    assert "\nhint: " in text


def test_a_patch_applies(repo):
    repo.commit("Start", {"a.go": "\ta\r\n"})
    repo.commit("Edit", {"a.go": "\ta\r\n\tb\n", "a.bin": "\0"})
    repo.ledger.update(layers=["lines"])  # Else a remark would follow the patch.
    with serving(repo.path) as agent:
        answer = agent.ask("show", thing="HEAD", patch=True)
    assert answer.index("diff --git a/a.go") < answer.index("diff --git a/a.bin")
    repo.git("apply", "--reverse", stdin=answer.encode())
    assert (repo.path / "a.go").read_bytes() == b"\ta\r\n"


def test_an_unknown_tool_is_an_error_of_the_protocol(agent):
    with pytest.raises(MCPError, match="there is no tool 'blame'") as raised:
        agent.ask("blame")
    assert raised.value.code == -32602
    assert agent.value("select 1") == 1


def test_a_warning_reaches_the_answer(agent):
    assert "warning: history has no path 'nowhere'" in agent.ask("fixes", path="nowhere")


def test_the_servers_connection_is_sealed_and_its_queries_are_checked(agent, story, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("word\nswordfish\n")
    assert "Permission Error" in agent.ask("sql", query=f"from '{secret}'", is_error=True)
    before = files_below(story.path)
    beside = f"{story.ledger.path.resolve()}.wal"  # DuckDB itself allows this one.
    assert "only a query" in agent.ask("sql", query=f"with a as (copy (select 1) to '{beside}') from a", is_error=True)
    assert files_below(story.path) == before


REFUSED = [
    *("from read_text('{file}')", "from read_csv('{file}')", "from glob('{folder}/*')", "from '{file}'"),
    *("copy (select 1) to '{file}'", "attach '{folder}/new.duckdb'", "export database '{folder}/out'"),
    *("explain analyze copy (select 1) to '{file}'", "with a as (copy (select 1) to '{file}') select 1"),
    *("select 1; copy (select 1) to '{file}'", "load '{folder}/a.duckdb_extension'"),
    *("install '{folder}/a.duckdb_extension'", "pragma import_database('{folder}')"),
    *("set enable_external_access = true", "reset lock_configuration", "pragma memory_limit = '9GB'"),
    *("select getenv('HOME')", "from python_variable", "create persistent secret (type http)"),
]
REFUSED_BY_THE_CHECK_ALONE = [
    *("select 1; select 2", "create temp table a as select 1", "set variable a = 1", "call enable_logging()"),
    *("from Enable_Logging()", "describe from main.enable_profiling()", "select (from query('select 1'))"),
    *("select json_serialize_plan('select 1')", "from duckdb_secrets()", "select " + "1 + " * 900 + "1"),
]


@pytest.fixture
def sealed(tmp_path):
    with duckdb.connect() as connection:
        seal(database := Database(connection), 100)
        yield database


def test_a_sealed_connection_reaches_nothing(sealed, tmp_path):
    (file := tmp_path / "secret.csv").write_text("word\nswordfish\n")
    before, python_variable = files_below(tmp_path), sealed.connection.sql("select 1")
    for query in REFUSED:
        with pytest.raises(duckdb.Error, match=r"Permission|disabled|locked|does not exist"):
            sealed.connection.execute(query.format(file=file, folder=tmp_path)).fetchall()
    assert python_variable.fetchall() == [(1,)]
    assert files_below(tmp_path) == before


def test_only_plain_queries_pass_the_check(sealed):
    left_to_the_seal = ("from '{file}'", "select getenv('HOME')", "from python_variable")
    for query in {*REFUSED, *REFUSED_BY_THE_CHECK_ALONE}.difference(left_to_the_seal):
        with pytest.raises(QueryError):
            require_plain_query(sealed, query)
    for query in (
        "with recursive a(n) as (select 1 union all select n + 1 from a where n < 3) from a; -- copy",
        "summarize from commits_between('a', 'b'), unnest([1])",
        "pivot fixes on author in ('Ada')",
        "select {'type': 'COPY_NODE'} union select 'read_text(1)'",
    ):
        assert require_plain_query(sealed, query) == query


def test_an_answer_is_cut_off_and_says_so(agent):
    assert agent.ask("sql", query="from range(1000)").endswith('{"range": 999}')
    assert agent.ask("sql", query="from range(0)") == "No rows."
    rows, remark = agent.ask("sql", query="from range(1000000000000)").split("\n\n")
    assert len(rows.splitlines()) == 1000
    assert remark.startswith("Cut off at the limit of 1,000 rows")
    assert "LIMIT" in remark
    cell, remark = agent.ask("sql", query="select repeat('é', 5000000) as cell").split("\n\n")
    assert 49_990 < len(cell.encode()) <= 50_000
    assert "50,000 bytes, in the middle of a line" in remark
    assert len(agent.ask("sql", query="select error(repeat('x', 100000))", is_error=True)) < 5200


def test_a_page_ends_with_a_whole_line_where_it_can():
    page = Page(10)
    print("one", "two", "three", "1", sep="\n", file=page)
    assert (page.getvalue(), page.exceeded_limit) == ("one\ntwo", "10 bytes")


@pytest.mark.parametrize(
    "query", ["select list(range) from range(200000000)", "select len(repeat('x', 1000000000 + range)) from range(1)"]
)
def test_memory_is_limited(agent, query):
    assert "limit of 300 MB of memory" in agent.ask("sql", query=query, is_error=True)


def test_a_shallow_clone_without_updates_and_with_little_time(story):
    clone = story.clone("shallow", "--depth=1")
    clone.ledger.update()
    clone.commit()
    with serving(clone.path, "--no-update", "--max-seconds", 2) as agent:
        [server] = [each for each in psutil.Process().children() if "--max-seconds" in each.cmdline()]
        assert "limit of 2 seconds" in agent.ask("sql", query=DEAF, is_error=True)
        wait_until(lambda: not calls_below(server), 5)
        count, warning = agent.ask("sql", query="select count(*) as n from commits").split("\n\n")
        assert count == '{"n": 1}'
        assert warning.startswith("warning: this is a shallow clone")
        assert "the layer lines is not built" in agent.ask("sql", query="from blame", is_error=True)


def test_a_first_call_reports_its_progress_and_gives_advice_that_an_agent_can_follow(unindexed_repo):
    unindexed_repo.import_commits([("work", {"a.c": b"%d\n" % number}) for number in range(1001)])
    steps = []

    async def hear(done, total, _message):
        steps.append((done, total))

    with serving(unindexed_repo.path) as agent:
        result = agent.portal.call(partial(agent.client.call_tool, "show", {"thing": "a.c"}, progress_callback=hear))
        wait_until(lambda: (1001, 1001) in steps)
        assert steps == sorted(set(steps))
        [query] = re.findall(r"call `sql` once with `(.*?)`", result.content[0].text)
        agent.ask("sql", query=query)
        assert "Owners" in agent.ask("show", thing="a.c")


def test_a_call_that_is_cancelled_as_it_starts_leaves_no_word(story):
    with serving(story.path) as agent:
        agent.value("select 1")
        for milliseconds in range(0, 60, 3):
            call = agent.start("sql", query=ENDLESS)
            time.sleep(milliseconds / 1000)
            call.cancel()
        assert agent.value("select 1") == 1


def test_a_cancelled_call_stops(agent):
    [server] = [each for each in psutil.Process().children() if "--max-megabytes" in each.cmdline()]
    call = agent.start("sql", query=ENDLESS)
    wait_until(lambda: calls_below(server))
    call.cancel()
    wait_until(lambda: not calls_below(server), 10)
    assert agent.value("select 1") == 1


@pytest.mark.parametrize(("ending", "status"), [(None, 0), (signal.SIGTERM, 130)])
def test_it_ends_quietly_in_mid_call(story, ending, status):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "sql", "arguments": {"query": ENDLESS}}},
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with psutil.Popen([*SERVER], cwd=story.path, text=True, **pipes) as server:
        print(*(json.dumps({"jsonrpc": "2.0", **each}) for each in messages), sep="\n", file=server.stdin, flush=True)
        wait_until(lambda: any(map(is_busy, calls_below(server))))
        if ending:
            server.send_signal(ending)
            server.wait(20)
        output, errors = server.communicate(timeout=20)  # The call's process holds these pipes too, until it ends.
    assert (server.returncode, errors) == (status, "")
    assert {json.loads(line)["jsonrpc"] for line in output.splitlines()} == {"2.0"}


def test_a_workspace(tmp_path):
    folder = tmp_path / "src [1]"
    api, web = Repo.create(folder / "api"), Repo.create(folder / "our web")
    api.commit("fix: crash", {"plan/a.md": task("doing"), "a.py": "a = 1\n"})
    web.commit("feat: log in")
    (secret := folder / "secret.csv").write_text("word\nswordfish\n")
    counts = "select list((repo, n) order by repo) from (select repo, count(*) as n from commits group by 1)"
    with serving(folder, "-W", ".") as agent:
        tools = agent.portal.call(agent.client.list_tools).tools
        needing_a_repo = [tool.name for tool in tools if "repo" in tool.input_schema.get("required", ())]
        assert needing_a_repo == ["search", "show", "review", "history", "board", "events", "notes", "features"]
        assert tools[3].description.startswith("Explain one commit")
        assert agent.value(counts) == [["api", 1], ["our web", 1]]
        assert "The repository" in agent.ask("schema", view="fixes")
        assert agent.ask("board", repo="api") == api.run("board").stdout.rstrip()
        assert "no repository 'apj'" in agent.ask("notes", repo="apj", is_error=True)
        assert agent.ask("fixes", repo="api").startswith(api.run("fixes").stdout)

        for path in (
            secret,
            folder / ".gitledger/commits/../../secret.csv",
            shutil.copy(secret, folder / ".gitledger"),
        ):
            assert "Permission Error" in agent.ask("sql", query=f"from '{path}'", is_error=True)
        copy = f"with a as (copy (select 1) to '{folder}/.gitledger/a.csv') from a"
        assert "only a query" in agent.ask("sql", query=copy, is_error=True)
        assert "does not exist" in agent.ask("sql", query="from unopened_commits", is_error=True)

        web.commit("fix: hang")
        (api.path / "gitledger.toml").write_text("[")
        answer, printed = agent.ask("fixes"), run("fixes", "-W", folder)
        assert answer == f"{printed.stdout}\n{printed.stderr}".rstrip()
        assert all(words in answer for words in ("fix: hang", "fix: crash", "warning: api is broken"))


def test_only_the_server_needs_the_extra():
    script = "import sys; sys.modules.update(mcp=None, pydantic=None, psutil=None); import gitledger.cli as c; c.main()"
    done = subprocess.run([sys.executable, "-c", script, "mcp"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "pip install 'gitledger[mcp]'" in done.stderr
