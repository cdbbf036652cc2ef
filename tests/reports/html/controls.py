"""Works the pages' controls as a user would. browser_test.sh runs it, with a scratch folder."""

import base64
import gzip
import os
import subprocess
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

from browser import Browser

SCRATCH = Path(sys.argv.pop(1))
LOGS = Path("docs/samples/incident")
SVG = "{http://www.w3.org/2000/svg}"
FIRST = "main > .incident "
CHART = FIRST + ".chart .canvas"
MARKUP = "</code></script><img src=x onerror=alert(1)>&amp;"
browser: Browser


def write_page(name: str, *arguments: str, given: bytes = b"") -> None:
    command = [os.environ["SCALERACE"], *arguments, "--html", str(SCRATCH / f"{name}.html")]
    assert subprocess.run(command, input=given, stdout=subprocess.DEVNULL, check=False).returncode in (0, 1)


def log_lines(name: str) -> list[str]:
    return gzip.decompress((LOGS / name).read_bytes()).decode().splitlines()


def setUpModule() -> None:
    global browser
    write_page("run", "run", "double-scale-down", "--policy", "naive")
    write_page("odd", "run", "tests/reports/html/crowded.yaml")
    write_page("logs", "timeline", *map(str, LOGS.iterdir()))
    piped = "".join(f"{MARKUP} {line}\n" for line in log_lines("ca.log.gz"))
    write_page("piped", "timeline", "-", given=piped.encode())
    write_page("settings", "sweep", "docs/samples/day.yaml", "--seeds", "1", "--require", "pendingP99 < 2m",
               "--vary", "autoscaler.flags.scale-down-unneeded-time=1m,40m")
    browser = Browser(SCRATCH / "controls")
    unittest.addModuleCleanup(browser.close)


def visit(name: str, state: str = "", phone: bool = False) -> None:
    browser.open((SCRATCH / f"{name}.html").as_uri() + state, phone)


def linked_range() -> list[float]:
    state = browser.ask("new URLSearchParams(location.hash.slice(1)).get('figure1')")
    return [float(time) for time in state.split(",")[0].split("-")]


def reading() -> str:
    return str(browser.each(".reading")[0])


def target() -> str:
    return str(browser.each(FIRST + ".chart output")[0])


def focus_first_figure() -> None:
    for _ in range(20):
        browser.press("Tab")
        if browser.ask("document.activeElement.matches('.tracks')"):
            return
    raise AssertionError("Tab does not reach the figure")


class PageTest(unittest.TestCase):
    def tearDown(self) -> None:
        self.assertEqual(browser.take_errors(), [])


class Zoom(PageTest):
    def test_a_drag_zooms_and_the_link_opens_the_same_view(self) -> None:
        visit("run")
        end = float(browser.each(FIRST + "figure", "it.dataset.to")[0])
        browser.drag(browser.place(CHART, 36 / end), browser.place(CHART, 54 / end))
        self.assertEqual([round(time) for time in linked_range()], [36, 54])
        browser.click(FIRST + "[name=arrows]")
        browser.click(FIRST + ".lanes summary")
        browser.until("location.hash.endsWith(',lanes,no-arrows')")

        def view() -> list[int]:
            return browser.each(FIRST + ":is(.pin, .lane, .arrow)",
                                "it.checkVisibility() ? Math.round(it.getBoundingClientRect().left) : -1")

        before = view()
        browser.open(browser.ask("location.href"))
        self.assertEqual(view(), before)
        visit("run")
        self.assertNotEqual(view(), before)

    def test_the_link_button_copies_the_address(self) -> None:
        visit("run", "#figure1=36-54")
        browser.call("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        browser.click("[title^='Copy a link']")
        browser.until("document.querySelector('.controls output').value === 'Link copied'")
        self.assertTrue(browser.ask("navigator.clipboard.readText()").endswith("run.html#figure1=36-54"))

    def test_a_link_opens_a_folded_figure_and_a_bad_link_is_passed_over(self) -> None:
        visit("run", "#figure3=60-70")
        on_screen = "it.checkVisibility() && it.getBoundingClientRect().top < innerHeight"
        self.assertEqual(browser.each(".zoomed", on_screen), [True])
        for state in ("#figure1=54-36", "#figure1=x-y,<b>", "#figure1=900-999", "#figure9=1-2", "#%"):
            visit("run", state)
            self.assertEqual(browser.each(".zoomed"), [], state)

    def test_captions_stay_whole_and_beside_their_moment(self) -> None:
        for phone in (False, True):
            visit("run", "#figure1=36-54", phone)
            left, right = (browser.place(CHART, share)[0] for share in (0, 1))
            boxes = browser.each(FIRST + ".step .words", "it.getBoundingClientRect().toJSON()")
            self.assertEqual([box["left"] >= left and box["right"] <= right for box in boxes], [True] * 12)
            self.assertEqual(browser.each(FIRST + ".step.outside .number"), ["1", "2", "3", "4", "5"])
            last = browser.place(FIRST + ".step .violates")[0]
            self.assertAlmostEqual(36 + 18 * (last - left) / (right - left), 50.4, delta=0.1)
            self.assertEqual(browser.each(FIRST + ".chart[data-name=z3] .value.fits"), ["6", "3", "0"])


class Pictures(PageTest):
    def test_the_svg_is_plain_and_shows_the_range_on_any_screen(self) -> None:
        widths = set()
        for phone in (False, True):
            visit("run", "#figure1=36-54", phone)
            file = browser.download("[title='Save as SVG']")
            self.assertEqual(file.name, "double-scale-down-scalerace-run-36s-to-54s.svg")
            picture = ElementTree.parse(file).getroot()
            file.unlink()
            widths.add(picture.get("width"))
            plain = {"svg", "title", "defs", "marker", "clipPath", "g", "rect", "line", "path", "circle", "text"}
            self.assertLessEqual({each.tag.removeprefix(SVG) for each in picture.iter()}, plain)
            texts = {each.text: float(each.attrib["x"]) for each in picture.iter(SVG + "text")}
            for caption in browser.each(FIRST + ".step .what"):
                self.assertIn(caption, " ".join(map(str, texts)))
            self.assertNotIn("30s", texts)
            self.assertNotIn("PNG", texts)
            # The label of the target's last step stands at 50.4s.
            labels = picture.findall(f".//{SVG}text[@font-weight='700'][.='0']")
            seconds = 10 * (float(labels[0].attrib["x"]) - texts["40s"]) / (texts["50s"] - texts["40s"])
            self.assertAlmostEqual(40 + seconds, 50.4, delta=0.1)
        self.assertEqual(widths, {"1200"})

    def test_the_png_shows_the_range(self) -> None:
        def blue_pixels(state: str) -> int:
            visit("run", state)
            file = browser.download("[title='Save as PNG']")
            data = file.read_bytes()
            file.unlink()
            self.assertEqual(data[1:4], b"PNG")
            self.assertEqual(int.from_bytes(data[16:20], "big"), 2400)
            return int(browser.ask(f"""(async () => {{
                const image = new Image();
                image.src = 'data:image/png;base64,{base64.b64encode(data).decode()}';
                await image.decode();
                const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
                context.drawImage(image, 0, 0);
                const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
                return pixels.filter((pixel) => pixel === 0xffb27200).length }})()"""))

        # Two blue lines cross the picture. Only in the first range do they have steps.
        self.assertGreater(blue_pixels("#figure1=10-54"), blue_pixels("#figure1=22-28"))
        self.assertGreater(blue_pixels("#figure1=22-28"), 2 * 2000 * 3)

    def test_names_stay_text_in_a_picture_and_in_its_file_name(self) -> None:
        visit("odd")
        file = browser.download("[title='Save as SVG']")
        self.assertRegex(file.name, r"^[\w-]+\.svg$")
        self.assertIn("</title></script><img src=x", "".join(ElementTree.parse(file).getroot().itertext()))

    def test_a_sweep_is_saved_with_its_limit(self) -> None:
        visit("settings")
        picture = ElementTree.parse(browser.download("[title='Save as SVG']"))
        self.assertIn("pendingP99 < 2m", [each.text for each in picture.iter(SVG + "text")])


class Keyboard(PageTest):
    def test_arrow_keys_reach_every_value_of_a_line(self) -> None:
        visit("run")
        focus_first_figure()
        values: list[str] = []
        for _ in range(40):
            browser.press("ArrowRight")
            values += [] if values[-1:] == [target()] else [target()]
        self.assertEqual(values, ["3", "6", "3", "0"])
        browser.press("Home")
        self.assertIn("At 0s. z3: target 3; Ready nodes 3", reading())
        browser.press("Escape")
        self.assertEqual((reading(), target()), ("", ""))

    def test_up_and_down_go_through_the_steps_and_the_view_follows(self) -> None:
        visit("run", "#figure1=0-10")
        focus_first_figure()
        browser.press(*["ArrowDown"] * 10, "ArrowUp")
        self.assertIn("Step 9, 40.4s autoscaler: lowered the target of z3 from 6 to 3", reading())
        self.assertEqual(target(), "3")
        start, end = linked_range()
        self.assertTrue(start < 40.4 < end)
        browser.press("+")
        self.assertAlmostEqual(linked_range()[1] - linked_range()[0], 5, places=2)
        start = linked_range()[0]
        browser.press("ArrowLeft", shift=True)
        self.assertAlmostEqual(linked_range()[0], start - 2.5, places=2)
        browser.press("0")
        self.assertEqual(browser.each(".zoomed"), [])

    def test_a_sweep_is_read_from_cheap_to_dear(self) -> None:
        visit("settings")
        focus_first_figure()
        for value in ("1m", "40m"):
            browser.press("ArrowRight")
            self.assertIn(f"scale-down-unneeded-time={value}; cost ", reading())


class Touch(PageTest):
    def test_a_tap_and_a_swipe_leave_the_values_to_read(self) -> None:
        visit("run", phone=True)
        middle = browser.place(CHART)
        browser.touch((middle, middle))
        browser.until("document.querySelector('.reading').textContent")
        self.assertEqual(target(), "6")
        browser.touch((middle, browser.place(CHART, 0.95)))
        browser.until("document.querySelector('.reading').textContent.includes('z3: target 0')")
        self.assertEqual(browser.each(".zoomed"), [])

    def test_two_fingers_zoom(self) -> None:
        visit("run", phone=True)
        browser.touch((browser.place(CHART, 0.4), browser.place(CHART, 0.1)),
                      (browser.place(CHART, 0.6), browser.place(CHART, 0.9)))
        browser.until("location.hash")
        start, end = linked_range()
        whole = float(browser.each(FIRST + "figure", "it.dataset.to")[0])
        self.assertAlmostEqual(start / whole, 0.375, delta=0.01)
        self.assertAlmostEqual(end / whole, 0.625, delta=0.01)
        self.assertEqual(browser.ask("visualViewport.scale"), 1)

    def test_a_finger_still_scrolls_the_page(self) -> None:
        visit("run", phone=True)
        x, y = browser.place(CHART)
        browser.touch(((x, y), (x, y - 200)))
        browser.until("scrollY > 100")

    def test_a_tap_near_a_mark_reads_it(self) -> None:
        visit("settings", phone=True)
        x, y = browser.place(".canvas use:has(title)")
        browser.touch(((x + 15, y), (x + 15, y)))
        browser.until("document.querySelector('.reading').textContent.includes('scale-down-unneeded-time=')")


class Timeline(PageTest):
    def test_it_opens_with_the_impact_and_the_cause(self) -> None:
        visit("logs")
        self.assertEqual(browser.each("h2")[:3], ["Impact", "Cause", "How it came about"])

    def test_every_mark_leads_to_its_line_with_the_text(self) -> None:
        visit("logs")
        marks = browser.each(".pin, .canvas :has(> title)", "it.closest('a')?.getAttribute('href')")
        self.assertGreater(len(marks), 30)
        self.assertLessEqual(set(marks), set(browser.each(".log-lines p", "'#' + it.id")))
        for listed in browser.each(".log-lines p"):
            place, text = listed.split(" ", 1)
            file, line = place.split(":")
            self.assertEqual(text, log_lines(file)[int(line) - 1].replace("\t", " "))

    def test_a_click_shows_the_line_and_enter_goes_to_it(self) -> None:
        visit("logs", "#figure1=38-60")
        browser.click(FIRST + ".step .violates")
        self.assertRegex(reading(), r"ca\.log\.gz:\d+ I1225 .* size decreased to 0")
        browser.press("Enter")
        browser.until("location.hash.startsWith('#line-')")
        self.assertIn("size decreased to 0", browser.each(":target")[0])
        self.assertEqual(len(browser.each(".zoomed")), 1)

    def test_a_line_from_a_pipe_is_quoted_and_stays_text(self) -> None:
        visit("piped")
        browser.click(FIRST + ".step .violates")
        self.assertIn(MARKUP + " I1225", reading())
        self.assertEqual(browser.each("img"), [])


unittest.main()
