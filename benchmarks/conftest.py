import pytest

pytest.register_assert_rewrite("benchmarks.harness")


def pytest_ignore_collect(config):
    """Plain `pytest` does not even import the benchmarks."""
    plain = config.args_source is config.ArgsSource.TESTPATHS
    return True if plain and not config.getoption("benchmark_only") else None
