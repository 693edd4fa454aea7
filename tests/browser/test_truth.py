"""The page says nothing false: of a run's state, of an error, of a filter or of a path."""

import resource

import captures
import live_rig
import page_rig
from browser import END, ESCAPE
from page_case import TOWN_FILES, PageCase


class LiveRun(PageCase):
    def test_a_clean_stop_has_ended_and_keeps_every_session(self):
        recording = self.folder / "live.pcap"
        self.open_live("--record", recording)
        self.log_in(page_rig.WALK_FORWARD)
        self.log_in(0, page_rig.SIDESTEP_RIGHT)
        self.browser.wait_for("#lane-sidestep .segment", "SideStepRight")
        self.proxy.stop()
        self.browser.wait_for("#status", "^Ended$")
        self.browser.wait_for("#notice", f"acscope replay {recording} --ui")
        self.browser.choose("#session", "1")
        self.browser.wait_for("#now-forward", "^W")
        self.browser.wait_for("#map-where", "84.00  30.00")
        self.browser.wait_for("#rows .row", "MoveToState\t.*fwd WalkForward")
        self.assertEqual(self.browser.texts("#status"), ["Ended"])
        self.browser.leave()  # whose console may have noted that the server went

    def test_a_proxy_that_is_killed_has_not_ended_cleanly(self):
        self.open_live()
        self.proxy.close()
        self.browser.wait_for("#status.fault", "^Disconnected$")
        self.browser.leave()

    def test_a_recording_that_cannot_be_written_is_told(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        self.open_live("--record", self.folder / "live.pcap", preexec_fn=limit_file_size)
        client = self.client()
        self.send_down(client, self.send_up(client, live_rig.position(1)), live_rig.position(1))
        self.play(client, range(2, 40))
        said = self.proxy.wait_for("acscope: (cannot write .*)")[1]
        self.assertIn(said, self.browser.wait_for("#notice .told"))
        self.browser.wait_for("#status.fault")
        self.browser.click("#notice button", "Dismiss")
        self.browser.wait_for("#status.live", "^Live$")

    def test_a_server_that_does_not_answer_is_told(self):
        self.open_live()
        self.server.vanish()
        client = self.client()

        def is_told():
            client.sendto(live_rig.login(), ("127.0.0.1", self.port))
            return any("does not answer" in text for text in self.browser.texts("#notice .told"))
        live_rig.wait_until(is_told, "the notice")
        self.browser.wait_for("#status.fault")

    def test_waiting_paused_and_behind_are_not_live(self):
        self.open_live()
        self.browser.wait_for("#notice", f"Waiting for a client at 127.0.0.1:{self.port}")
        self.log_in()
        self.browser.wait_for("#status.live", "^Live$")
        self.browser.press(" ")
        paused = self.browser.wait_for("#status.note", "^Paused$") and self.browser.texts("#clock")
        behind = float(paused[0].split()[0]) + 1.5
        live_rig.wait_until(lambda: self.page.json("progress")["end"] > behind, "time to pass")
        self.browser.choose("#speed", "¼")
        self.browser.press(" ")
        self.browser.wait_for("#status.note", r"^\d+ s behind$")
        self.browser.press(END)
        self.browser.wait_for("#status.live", "^Live$")


class Errors(PageCase):
    def test_a_finding_shows_its_own_side_and_goes_with_its_object(self):
        self.open_served()
        self.browser.click("#side-server")
        self.browser.wait_for('#side-server[aria-pressed="true"]')
        self.browser.click(".finding", "undeclared-sidestep")
        self.browser.wait_for('#side-client[aria-pressed="true"]')
        self.browser.wait_for("#now-error", r"^1\.5\d\d m$")
        self.browser.wait_for("#episode:not([hidden])")
        self.browser.choose("#object", "0x80000002")
        self.browser.wait_for("#episode[hidden]")
        self.browser.wait_for('.finding[aria-selected="false"]', "undeclared-sidestep")

    def test_a_report_that_was_not_scored_has_no_error(self):
        scene = page_rig.Scene()
        scene.teleport(25, 20, 20)
        scene.write(self.capture)
        self.open_served()
        self.go_to(t=4.5)
        self.browser.wait_for(".gutter", r"^XY error\t0\.\d{3} m")
        self.go_to(t=25.5)
        self.browser.wait_for(".gutter", "^XY error\tnot scored")


class Controls(PageCase):
    def test_the_filter_box_and_the_list_agree_after_escape_and_after_back(self):
        self.open_served()
        whole = self.browser.wait_for("#row-count", r"^\d\d+$")
        self.type_filter("name == Jump")
        self.browser.wait_for("#row-count", "^1$")
        self.browser.press(f"/{ESCAPE}")
        self.browser.wait_for("#row-count", f"^{whole}$")
        self.wait_for_choice("#filter", "")

        self.browser.choose("#scope", "This object")
        self.type_filter("name == Jump")
        self.wait_until_true("location.hash.includes('Jump&scope=object')")
        self.browser.leave()
        self.browser.back()
        self.browser.wait_for("#row-count", "^1$")
        self.wait_for_choice("#filter", "name == Jump")
        self.wait_for_choice("#scope", "object")


class SeveralCaptures(PageCase):
    def test_each_session_has_its_own_name_and_end_and_all_are_searched(self):
        held = captures.Conversation()
        held.send(True, page_rig.move_to_state(page_rig.position(84, 30), 1, page_rig.WALK_FORWARD))
        held.send(True, page_rig.autonomous_position(page_rig.position(84, 30), 2))
        second, self.capture = self.capture, self.folder / "first.pcap"
        self.capture.write_bytes(captures.pcap(held.datagrams))
        self.open_served(second)
        self.browser.wait_for("#title", "^first.pcap$")
        self.browser.wait_for("#keys .held", "W")
        self.browser.press(END)
        self.wait_until_true("!document.querySelector('#keys .held')")
        self.type_filter("name == Jump")
        self.browser.click("#rows .row", "Jump")
        self.browser.wait_for("#title", "^scene.pcap$")
        self.browser.wait_for("#keys .held", "Space")


class Places(PageCase):
    def test_a_landblock_that_the_game_files_lack_is_told(self):
        self.open_report("--dat", TOWN_FILES)
        self.browser.wait_for("#notice", "no landblock 0xA9B4")

    def test_positions_that_are_far_apart_in_time_are_not_joined(self):
        scene = page_rig.Scene()
        for sequence, (t, x) in enumerate([(25, 95), (40, 103)], 2):
            place = page_rig.position(x, 40)
            scene.at(t, False, page_rig.update_position(page_rig.NEIGHBOUR, place, sequence))
        scene.write(self.capture)
        self.open_report()
        self.browser.choose("#object", "0x80000002")
        self.browser.wait_for("#map-where", "90.00  40.00")
        columns = {x for x, _ in self.ink("#map-paths", "server")}
        left, width = min(columns), max(columns) - min(columns)
        at_91_to_95, at_95_to_103 = (left + round(width * (x - 90) / 13) for x in (93, 99))
        self.assertIn(at_91_to_95, columns)
        self.assertNotIn(at_95_to_103, columns)
