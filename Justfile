# `just` itself comes with `pip install rust-just`.

# Run the tests; arguments go to pytest. `just test -m slow` runs the slow ones.
test *arguments: (_install "test")
    .venv/bin/pytest {{ arguments }}

# Run the state machine at random, for this many minutes.
soak minutes="10": (_install "test")
    SOAK_MINUTES={{ minutes }} .venv/bin/pytest --numprocesses=0 --capture=no -m slow tests/update/test_invariants.py

# Check style and types. The report's script needs Node.js for that.
lint: (_install "lint")
    .venv/bin/ruff check .
    .venv/bin/ruff format --check .
    .venv/bin/mypy
    bash .ci/check-script

# Format the code.
format: (_install "lint")
    .venv/bin/ruff format .
    bash .ci/check-script --write

# Install a wheel of the last commit outside the checkout, and use it.
wheel:
    bash .ci/try-wheel

# All that CI does.
ci:
    bash .ci/run

# Write docs/views.md from the views' comments, and the real output into the manual's examples.
docs: (_install "test")
    .venv/bin/python -m tests.view_reference > docs/views.md
    .venv/bin/python -m tests.manual

# Measure; `just bench --help` says what.
bench *arguments: (_install "bench")
    .venv/bin/python -m benchmarks {{ arguments }}

_install extra:
    @test -d .venv || python3 -m venv .venv
    @.venv/bin/pip install -q -e '.[{{ extra }}]'
