"""Opens two hours and a million messages in Chromium, served and as a report, and scrolls. Then
filters a shorter report."""

import math
import pathlib
import statistics
import sys
import time

import captures
import harness
import live_rig
import page_rig

sys.path.append(str(pathlib.Path(__file__).parents[1] / "browser"))
import chromium  # noqa: E402

SECONDS, MESSAGES, CREATURES = 7200, 1_000_000, 27
OPEN_LIMIT_S, VERDICT_LIMIT_S, MEMORY_LIMIT_MIB = 3.0, 4.0, 300
FILTERED_MESSAGES, FILTER_LIMIT_S = 73_000, 1.0
FILTERS = ["position.x > 150", "error.xy > 1", "name == MoveToState && motion.forward_command",
           'object == 0x80000005 || object.name contains "ash"']
FRAME_LIMIT_MS = 34  # two frames of a 60 Hz screen, for 19 frames in 20

# Waits inside the page, since asking from outside again and again would slow it.
AWAIT_TEXT = """
    const shows = ([selector, pattern]) =>
      new RegExp(pattern).test(document.querySelector(selector)?.textContent ?? '');
    while (!args[0].every(shows)) await new Promise((resume) => setTimeout(resume, 20));
"""

# Types a filter, and gives the seconds until the search is over and its rows show.
FILTER = """
    const [box, rows] = ['filter', 'rows'].map((id) => document.getElementById(id));
    const [started, before] = [performance.now(), document.getElementById('row-count').textContent];
    box.value = args[0];
    box.dispatchEvent(new Event('blur'));
    while (document.getElementById('row-count').textContent === before ||
           rows.ariaBusy === 'true' || !rows.querySelector('.row')?.textContent) {
      await new Promise(requestAnimationFrame);
    }
    return (performance.now() - started) / 1000;
"""

# Does something in each of 240 frames. Gives the frames' lengths, and how many showed a blank row.
ANIMATE = """
    const [target, deltaY] = [document.querySelector(args[0]), args[1]];
    const clientX = target.getBoundingClientRect().x + 300;
    const frame = () => new Promise(requestAnimationFrame);
    const lengths = [];
    let [last, blank] = [await frame(), 0];
    for (let count = 0; count < 240; count++) {
      const turn = args[2] && count % 120 >= 60 ? -deltaY : deltaY;
      const wheel = new WheelEvent('wheel', { deltaY: turn, clientX, cancelable: true });
      if (target.dispatchEvent(wheel)) target.scrollTop += turn;
      const now = await frame();
      lengths.push(now - last);
      last = now;
      blank += [...document.querySelectorAll('#rows .row')].some((row) => !row.textContent);
    }
    return [lengths, blank];
"""


def player_messages(second):
    """Runs north for ten seconds, then stands for two; every other lap comes back south."""
    lap, phase = divmod(second, 12)
    along = min(phase, 10) * page_rig.RUN_SPEED + (-0.567, 0.222)[phase == 11] * (phase > 0)
    y, heading = (70.222 - along, 180) if lap % 2 else (30 + along, 0)
    place = page_rig.position(84, y, heading=heading)
    if phase in (0, 10):
        forward = 0 if phase else page_rig.WALK_FORWARD
        yield True, page_rig.move_to_state(place, second + 1, forward)
    else:
        yield True, page_rig.autonomous_position(place, second + 1)
    if phase == 0:
        yield False, page_rig.running(page_rig.PLAYER, second)
    yield False, page_rig.update_position(page_rig.PLAYER, place, second)


def creature_message(number, t):
    """As in retail recordings, the server sends a creature somewhere, and then reports it about
    five times a second."""
    lap, which = divmod(number, CREATURES)
    angle = t / 20 + which
    place = page_rig.position(96 + 60 * math.cos(angle), 96 + 60 * math.sin(angle))
    if lap % 50 == 0:
        return False, page_rig.move_to_position(page_rig.NEIGHBOUR + which, place, lap)
    return False, page_rig.update_position(page_rig.NEIGHBOUR + which, place, lap)


def recording_of(count):
    path = harness.BUILD / "bench" / f"page-{count}.pcap"
    path.parent.mkdir(exist_ok=True)
    if not path.exists():
        write_recording(path, count)
    return path


def write_recording(path, count):
    talk, creatures, written = captures.Conversation(), 0, 1
    talk.send(False, (0xF746).to_bytes(4, "little") + page_rig.PLAYER.to_bytes(4, "little"))
    with path.with_suffix(".part").open("wb") as file:
        file.write(captures.pcap_header())
        for second in range(SECONDS * count // MESSAGES):
            messages = list(player_messages(second))
            due = (second + 1) * MESSAGES // SECONDS - written
            for slot in range(len(messages), due):
                messages.append(creature_message(creatures, second + slot / due))
                creatures += 1
            for slot, message in enumerate(messages):
                talk.time = captures.START + second * 10**6 + (slot + 1) * 10**6 // (due + 1)
                talk.send(*message)
            file.writelines(captures.pcap_record(each.time, captures.frame(each))
                            for each in talk.datagrams)
            talk.datagrams.clear()
            written += due
    path.with_suffix(".part").rename(path)


def report(name, value, unit, limit=None):
    verdict = "" if limit is None else f"  (limit {limit}{'' if value < limit else ': MISSED'})"
    print(f"  {name:<52}{value:9.2f} {unit}{verdict}")
    return limit is None or value < limit


def time_opening(browser, url, started):
    """Seconds until the first rows and lanes show, and until the list has every message."""
    browser.open(url)
    browser.run(AWAIT_TEXT, [["#rows", "UpdatePosition"], ["#lane-hold", "Run"]])
    usable = time.monotonic() - started
    browser.run(AWAIT_TEXT, [["#status", "Comparing|Recording|Report"], ["#duration", "2:00:00"],
                             ["#row-count", r"^(999|\d,\d{3}),\d{3}$"]])
    return usable, time.monotonic() - started


def measure_frames(browser):
    passed = True
    for name, *arguments in [("scrolling the list", "#rows", 120, False),
                             ("zooming the lanes, plots and map", "#scrubber", -50, True)]:
        lengths, blank = browser.run(ANIMATE, *arguments)
        slow = statistics.quantiles(lengths, n=20)[-1]
        passed &= report(f"{name}: 95th percentile frame", slow, "ms", FRAME_LIMIT_MS)
        report(f"{name}: frames with a blank row", 100 * blank / len(lengths), "%")
    return passed


def serve(recording):
    return live_rig.Program(["replay", recording, "--quiet", "--ui", "127.0.0.1:0"])


def measure_verdict(recording):
    """With no page open, since the browser would take one of a small machine's cores."""
    started = time.monotonic()
    program = serve(recording)
    try:
        program.wait_for("the page stays up")
        return report("from the command to the verdict", time.monotonic() - started, "s",
                      VERDICT_LIMIT_S)
    finally:
        program.close()


def measure_served(browser, recording):
    started = time.monotonic()
    program = serve(recording)
    try:
        page = page_rig.Inspector(program)
        usable, whole = time_opening(browser, page.url, started)
        report("from the command to the first rows and lanes", usable, "s")
        passed = report("from the command to every message", whole, "s", OPEN_LIMIT_S)
        page.wait_until_finished()
        report("from the command to the verdict, with the page open", time.monotonic() - started,
               "s")
        passed &= report("opening the page again, with every sample",
                         time_opening(browser, page.url, time.monotonic())[1], "s", OPEN_LIMIT_S)
        passed &= measure_frames(browser)
        started = time.monotonic()
        page.match(filter="position.x > 150")
        report("filtering every row", time.monotonic() - started, "s")
        status = pathlib.Path(f"/proc/{program.process.pid}/status").read_text()
        peak = int(status.split("VmHWM:")[1].split()[0]) / 1024
        passed &= report("peak memory", peak, "MiB", MEMORY_LIMIT_MIB)
        browser.leave()
        return passed
    finally:
        program.close()


def write_report(recording):
    path = recording.with_suffix(".html")
    harness.run("compare", recording, "--quiet", "--force", "--report", path, timeout=600)
    return path


def measure_filters(browser, recording):
    """Each is the first on a page just opened, which has unpacked nothing for it yet."""
    path, passed = write_report(recording), True
    for expression in FILTERS:
        browser.open(path.as_uri())
        browser.run(AWAIT_TEXT, [["#rows", "UpdatePosition"], ["#row-count", r"\d,\d{3}$"]])
        passed &= report(expression, browser.run(FILTER, expression), "s", FILTER_LIMIT_S)
    path.unlink()
    return passed


def measure_report(browser, recording):
    started = time.monotonic()
    path = write_report(recording)
    report("writing it", time.monotonic() - started, "s")
    report("its size", path.stat().st_size / 2**20, "MiB")
    started = time.monotonic()
    passed = report("opening it from disk", time_opening(browser, path.as_uri(), started)[1], "s",
                    OPEN_LIMIT_S)
    live_rig.wait_until(lambda: browser.run("return document.readyState == 'complete'"), "the file")
    report("until the browser has read it all", time.monotonic() - started, "s")
    passed &= measure_frames(browser)
    path.unlink()
    return passed


def main():
    live_rig.PATIENCE = 300  # a slow result is to be printed, not given up on
    recording = recording_of(MESSAGES)
    print(f"acscope replay --ui, on {MESSAGES:,} messages over {SECONDS // 3600} hours")
    passed = measure_verdict(recording)
    browser = chromium.shared()
    passed &= measure_served(browser, recording)
    print("acscope compare --report, on the same")
    passed &= measure_report(browser, recording)
    print(f"One filter in a report of {FILTERED_MESSAGES:,} messages")
    passed &= measure_filters(browser, recording_of(FILTERED_MESSAGES))
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
