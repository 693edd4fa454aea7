// Puts the page together. This is the only file that does anything when it is loaded.
import { startChoosing } from './model/choice.js';
import { startDetail } from './panels/detail.js';
import { byId } from './base/dom.js';
import { startKeyboard } from './panels/keyboard.js';
import { startLanes } from './panels/lanes.js';
import { startLink } from './model/link.js';
import { startLoader } from './model/loader.js';
import { startMap } from './scene/map.js';
import { startMarkers } from './panels/markers.js';
import { MessageList } from './panels/message_list.js';
import { startOrbit } from './scene/orbit.js';
import { Pilot } from './model/pilot.js';
import { startPlots } from './panels/plots.js';
import { ReportSource } from './sources/report_source.js';
import { startScenePanel } from './scene/scene_panel.js';
import { ServerSource } from './sources/server_source.js';
import { startSplitters } from './panels/splitters.js';
import { startStatus } from './panels/status.js';
import { Store } from './model/store.js';
import { startTimeAxis } from './panels/time_axis.js';
import { startToolbar } from './panels/toolbar.js';
import { startVerdict } from './panels/verdict.js';

function main() {
  const store = new Store();
  const source = document.getElementById('report') ? new ReportSource() : new ServerSource();
  startLink(store);
  startChoosing(store);
  const pilot = new Pilot(store);
  startToolbar(store, pilot);
  startStatus(store, pilot);
  startTimeAxis(store, pilot);
  startLanes(store);
  startPlots(store);
  startScenePanel(store);
  startMap(store, pilot);
  startOrbit(store, source);
  startMarkers(store, source, pilot);
  startVerdict(store, pilot);
  startKeyboard(
    store.state,
    pilot,
    new MessageList(store, source, pilot),
    startDetail(store, source),
  );
  startSplitters();
  const resized = new ResizeObserver(() => store.touch('layout'));
  for (const id of ['strips', 'scene', 'rows', 'detail']) resized.observe(byId(id));
  startLoader(store, source);
}

main();
