// Puts the page together. This is the only file that does anything when it is loaded.
import { startDetail } from './panels/detail.js';
import { byId } from './base/dom.js';
import { startKeyboard } from './panels/keyboard.js';
import { startLanes } from './panels/lanes.js';
import { startLoader } from './model/loader.js';
import { startMap } from './panels/map.js';
import { MessageList } from './panels/message_list.js';
import { startFindings, startMarkers } from './panels/notes.js';
import { Pilot } from './model/pilot.js';
import { startPlots } from './panels/plots.js';
import { ReportSource } from './sources/report_source.js';
import { ServerSource } from './sources/server_source.js';
import { startSplitters } from './panels/splitters.js';
import { Store } from './model/store.js';
import { startTimeAxis } from './panels/time_axis.js';
import { startToolbar } from './panels/toolbar.js';

function main() {
  const store = new Store();
  const source = document.getElementById('report') ? new ReportSource() : new ServerSource();
  const pilot = new Pilot(store);
  startToolbar(store, pilot);
  startTimeAxis(store, pilot);
  startLanes(store);
  startPlots(store);
  startMap(store, source, pilot);
  startMarkers(store, source, pilot);
  startFindings(store, pilot);
  startKeyboard(
    store.state,
    pilot,
    new MessageList(store, source, pilot),
    startDetail(store, source),
  );
  startSplitters();
  const resized = new ResizeObserver(() => store.touch('layout'));
  for (const id of ['strips', 'map', 'rows', 'findings', 'detail']) resized.observe(byId(id));
  startLoader(store, source);
}

main();
