"""The page in headless Chromium, used as a reader would."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from jmemcheck_reports.report import Status
from samples import (
    HOSTILE_AS_SHOWN,
    failing,
    failure,
    hostile_results,
    known,
    point,
    render,
    requirement,
    results,
    target,
)

ALL_IDS = ["STK-04", "HEAP-02", "HEAP-07", "OBJ-01"]
RESULTS = results(
    target("good", boundaries=[point(1 << 18, 2000), point(1 << 20, 9000)]),
    target("bad", failing("HEAP-02"), known("OBJ-01"), requirement("STK-04", "unsupported", reason="no threads")),
)


class Page:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def open(self, document, old=None, width=1200, scheme="light", fragment=""):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.driver.get((render(self.folder, document, old) / "report.html").as_uri() + fragment)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def each(self, selector, expression):
        script = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
        return self.driver.execute_script(script, selector)

    def shown(self, selector="tr[data-text]", expression="e.id"):
        return [value for value in self.each(selector, f"e.checkVisibility() && {expression}") if value]

    def choose(self, name, option):
        Select(self.find(f"select[name={name}]")).select_by_visible_text(option)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()


@pytest.fixture(scope="module")
def driver():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in [*flags.split(), "disable-sync", *(["no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as browser:
        yield browser


@pytest.fixture
def page(driver, tmp_path):
    yield Page(driver, tmp_path)
    assert driver.get_log("browser") == []  # A script error would be here, and so would any attempt to fetch.


def test_the_top_says_who_conforms_and_how_much_was_checked(page):
    page.open(RESULTS)
    assert page.find("h1").text == "1 of 2 targets does not conform"
    assert page.each(".standing .badge", "e.lastChild.data.trim()") == ["Conforms", "Does not conform"]
    assert page.each(".figures p:first-child", "e.innerText") == ["4 of 4 checked", "3 of 4 checked"]
    assert page.each(".area-heap > ul .muted", "e.innerText") == ["2/2", "1/2"]


def test_search_by_keyboard(page):
    page.open(RESULTS)
    page.press("/", "HEAP garbage")
    assert page.shown() == ["HEAP-07"]
    assert page.shown(".area-title", "e.innerText") == ["Heap"]
    assert page.find("output").text == "1 of 4"
    page.press("/x")
    assert page.find("#no-match").is_displayed()
    page.press(Keys.ESCAPE)
    assert page.shown() == ALL_IDS
    page.press("jls", Keys.ENTER)
    assert page.shown() == ["OBJ-01"]


def test_filters(page):
    page.open(RESULTS, old=results(target("good"), target("bad", known("OBJ-01"))))
    for option, ids in {
        "New failures and stale entries": ["HEAP-02"],
        "Not checked": ["STK-04"],
        "Targets differ": ["STK-04", "HEAP-02", "OBJ-01"],
        "Changed": ["STK-04", "HEAP-02"],
        "Failures": ["HEAP-02", "OBJ-01"],
    }.items():
        page.choose("show", option)
        assert page.shown() == ids
    page.choose("target", "good")
    assert page.shown() == []
    page.choose("show", "All verdicts")
    page.choose("level", "SHOULD")
    assert page.shown(".matrix td", "e.parentNode.id + ' ' + e.dataset.target") == ["HEAP-07 good"]


def test_the_keyboard_leads_from_a_search_to_a_folded_failure_and_its_trace(page):
    page.open(RESULTS)
    assert page.shown("#OBJ-01-on-2 .at-fault", "e.textContent") == []
    page.press("/", "obj-01", *[Keys.TAB] * 5, Keys.ENTER)
    assert page.shown("#OBJ-01-on-2 .at-fault", "e.textContent") == ["read s1 f0\n"]
    assert page.each("#OBJ-01-on-2 dd", "e.innerText") == ["7", "0"]


def test_links_reach_what_is_folded_or_filtered_out(page):
    page.open(RESULTS, fragment="#OBJ-01-on-2")
    page.press("/", "stack")
    page.find("#OBJ-01-on-2 blockquote a").click()
    assert page.shown() == ALL_IDS
    assert all(page.each("a[href^='#']", "!!document.getElementById(e.hash.slice(1))"))


def test_copy_takes_the_whole_command(page):
    page.open(RESULTS)
    page.find("#HEAP-02-on-2 .copy").click()
    assert page.driver.execute_script("return getSelection().toString()").strip() == failure()["replay"]


def test_a_long_trace_is_cut_around_the_fault(page):
    trace = "collect\n" * 5000 + "read s1 f0\n" + "collect\n" * 5000
    page.open(results(target("acme", failing("HEAP-02", failure(trace=trace, step=5001, steps=10001)))))
    assert page.each(".at-fault", "e.dataset.line") == ["5001"]
    assert "lines 4,711 to 5,010 of 10,001" in page.find(".finding").text


def test_every_status_has_its_own_sign_and_a_name(page):
    failures = [requirement("STK-04", "fail"), requirement("HEAP-02", "crash"), requirement("HEAP-07", "timeout")]
    excused = [known("STK-04"), failing("HEAP-02", counts=False), requirement("HEAP-07", stale_known="old")]
    unchecked = [requirement("STK-04", "unsupported"), requirement("HEAP-02", "inconclusive")]
    page.open(results(target("a", *failures), target("b", *excused), target("c", requirements=unchecked)))
    signs = dict(page.each(".matrix td .sign", "[e.innerText, e.nextSibling.textContent.trim()]"))
    assert sorted(signs.values()) == sorted(status.value for status in Status)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_follows_the_system_and_can_be_switched(page, scheme):
    def is_dark():
        return page.each("body", "parseInt(getComputedStyle(e).backgroundColor.slice(4))")[0] < 128

    page.open(RESULTS, scheme=scheme)
    assert is_dark() == (scheme == "dark")
    page.find("#theme").click()
    assert is_dark() == (scheme == "light")


@pytest.mark.parametrize("width", [320, 900, 1300])
@pytest.mark.parametrize("count", [1, 8, 20])
def test_the_page_never_scrolls_sideways(page, width, count):
    document = hostile_results("jvm:/" + "x" * 200)
    document["targets"] = [document["targets"][0] | {"name": f"{'x' * 80}{n}"} for n in range(count)]
    page.open(document, old=results(), width=width)
    page.each("details", "e.open = true")
    assert page.each("html", "e.scrollWidth - e.clientWidth") == [0]


def test_hostile_text_stays_text(page):
    def structure(document):
        page.open(document, old=results())
        return page.each("*:not(.trace *, .targets h3 span)", "e.tagName + e.getAttributeNames()")

    assert structure(hostile_results("plain")) == structure(hostile_results())
    assert page.each(".finding dd", "e.textContent")[:2] == [HOSTILE_AS_SHOWN] * 2
    assert page.each(".trace", "e.textContent")[0] == HOSTILE_AS_SHOWN + "\n"
    assert set(page.each("a", "e.protocol")) == {"file:"}
