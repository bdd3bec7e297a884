"""pytest --jitscope, and the marker that sets a test's budgets.

pytest loads this in every run once jitscope is installed, so it must work with any pytest that
runs on our Pythons: 6.2 and later, with pluggy 0.12 and later. Those have no Stash, for example.
"""

from __future__ import annotations

import inspect
import sys
from collections.abc import Generator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakSet

import pytest

if TYPE_CHECKING:
    from jitscope._api import Profile
    from jitscope._run.hosts import Unseen

_OPTION = "--jitscope"
_SECTION = "jitscope"

# pluggy 1.2 brought a new style of wrapper, and recommends it. A wrapper that only returns what it
# is sent, and raises nothing of its own, means the same in both styles.
_HAS_NEW_WRAPPERS = "wrapper" in inspect.signature(pytest.hookimpl).parameters
if _HAS_NEW_WRAPPERS:
    _innermost_wrapper = pytest.hookimpl(wrapper=True, trylast=True)
else:
    _innermost_wrapper = pytest.hookimpl(hookwrapper=True, trylast=True)

#: The runs of pytest in which the option is ours, and not one of the project's of the same name.
_runs_with_option: WeakSet[pytest.PytestPluginManager] = WeakSet()


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    # A conftest.py that asks for this module by name loads it too late for the hook below.
    if pluginmanager.get_name(sys.modules[__name__]) != "jitscope":
        _add_option(parser, pluginmanager)


@_innermost_wrapper
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser
) -> Generator[None, object, object]:
    """Our option comes after the project's own, since pytest would stop if a name came twice."""
    result = yield
    _add_option(parser, early_config.pluginmanager)
    return result


def _add_option(parser: pytest.Parser, run: pytest.PytestPluginManager) -> None:
    # pytest has no public list of the options.
    groups = [*getattr(parser, "_groups", ()), getattr(parser, "_anonymous", None)]
    options = [option for group in groups for option in getattr(group, "options", ())]
    if not any(_OPTION in option.names() or option.dest == "jitscope" for option in options):
        parser.addoption(_OPTION, action="store_true", help="print a profile of each test")
        _runs_with_option.add(run)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "jitscope(compilations=, signatures=, calls=): fail the test if it needs more of these. "
        "Each is a number, or a dictionary of numbers by a glob of function names.",
    )
    profiler = _Profiler(config.pluginmanager in _runs_with_option and config.option.jitscope)
    for plugin in (profiler, _Starter(profiler), _Checker(profiler)):
        config.pluginmanager.register(plugin)


def _find_budgets(item: pytest.Item) -> dict[str, Any]:
    """A nearer marker overrides a class's or a module's."""
    budgets: dict[str, Any] = {}
    for marker in item.iter_markers("jitscope"):
        budgets = {**marker.kwargs, **budgets}
        if marker.args:
            budgets["arguments without a keyword"] = marker.args
    return budgets


class _Running(NamedTuple):
    """A test that is being profiled."""

    profile: Profile
    unseen: Unseen
    #: Closing this stops the profile. A second close does nothing.
    stopper: ExitStack


class _Profiler:
    """Profiles the tests of one run of pytest.

    Old pluggy skips the other plugins' clean-up if a wrapper raises. So the wrapper only cleans up,
    and two plain hooks, before and after the one that runs the test, do all that may fail.
    """

    def __init__(self, is_shown: bool) -> None:
        self._is_shown = is_shown
        self._included: list[str] = []
        self._running: dict[pytest.Item, _Running] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        # Code keeps the probes that it was first compiled with, whichever test that was for.
        limits = (_find_budgets(i).get(kind) for i in items for kind in ("calls", "signatures"))
        globs = {str(glob) for each in limits if isinstance(each, dict) for glob in each}
        self._included = sorted(globs)

    def start(self, item: pytest.Item) -> None:
        budgets = _find_budgets(item)
        if not self._is_shown and not budgets:
            return
        from jitscope import _api
        from jitscope._integrations.pytest import blind_spots, checks

        if mistake := checks.find_mistake(budgets):
            pytest.fail(f"pytest.mark.jitscope: {mistake}", pytrace=False)
        stopper = ExitStack()
        profile = stopper.enter_context(_api.profile(include=self._included))
        self._running[item] = _Running(profile, blind_spots.find_unseen(), stopper)

    def check(self, item: pytest.Item) -> None:
        """pytest gets here only if the test has raised nothing."""
        running, budgets = self._running.get(item), _find_budgets(item)
        if not running or not budgets:
            return
        from jitscope._integrations.pytest import checks

        running.stopper.close()
        verdict = checks.check(running.profile, running.unseen, budgets)
        if verdict.failures:
            pytest.fail("\n".join(verdict.failures), pytrace=False)
        for doubt in verdict.doubts:
            item.warn(pytest.PytestWarning(f"pytest.mark.jitscope: {doubt}"))

    @_innermost_wrapper
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:
            if running := self._running.pop(item, None):
                running.stopper.close()
                if self._is_shown and running.profile.rows(top=1):
                    item.add_report_section("call", _SECTION, running.profile.report())

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if not self._is_shown:
            return
        summaries = [
            (report.nodeid, text)
            for reports in terminalreporter.stats.values()
            for report in reports
            if getattr(report, "when", None) == "call"
            for title, text in report.sections
            if title == f"Captured {_SECTION} call"
        ]
        terminalreporter.section("jitscope")
        for name, text in summaries:
            terminalreporter.write_sep("-", name)
            terminalreporter.write(text)
        if not summaries:
            terminalreporter.write_line("No test compiled or ran jitted code.")


# A plugin can implement a hook only once, so each of these is a plugin of its own.


class _Starter:
    def __init__(self, profiler: _Profiler) -> None:
        self._profiler = profiler

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        self._profiler.start(item)


class _Checker:
    def __init__(self, profiler: _Profiler) -> None:
        self._profiler = profiler

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        self._profiler.check(item)
