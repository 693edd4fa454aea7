// Puts the page together. This is the only file that does anything when it is loaded.
import { startDetail } from './detail.js';
import { byId } from './dom.js';
import { startKeyboard } from './keyboard.js';
import { startLanes } from './lanes.js';
import { startLoader } from './loader.js';
import { startMap } from './map.js';
import { MessageList } from './message_list.js';
import { startFindings, startMarkers } from './notes.js';
import { Pilot } from './pilot.js';
import { startPlots } from './plots.js';
import { ReportSource } from './report_source.js';
import { ServerSource } from './server_source.js';
import { startSplitters } from './splitters.js';
import { Store } from './store.js';
import { startTimeAxis } from './time_axis.js';
import { startToolbar } from './toolbar.js';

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
