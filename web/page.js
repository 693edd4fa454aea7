// Takes a file, has the worker inspect it, and shows the verdict and the report.

const LIMIT_BYTES = 200e6;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/** @param {string} selector */
const findAll = (selector) =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
/**
 * Rounded up, so that a file over the limit never seems to be at it.
 * @param {number} bytes
 */
const megabytes = (bytes) => `${Math.ceil(bytes / 1e5) / 10} MB`;

const chooser = /** @type {HTMLInputElement} */ (find('#file'));
const bar = /** @type {HTMLProgressElement} */ (find('#progress'));
const save = /** @type {HTMLAnchorElement} */ (find('#save'));
const workerUrl = URL.createObjectURL(
  new Blob([String(find('#worker').textContent)], { type: 'text/javascript' }));

/** @type {Worker | undefined} */
let worker;
let frameUrl = '';

/** @param {string | undefined} view The id of a `main`. */
function show(view) {
  document.body.dataset.view = view;
  for (const tab of findAll('nav button')) {
    tab.setAttribute('aria-pressed', String(tab.dataset.view === view));
  }
  // The inspector measures itself as it starts, so it is not loaded until it can be seen.
  if (view === 'inspector' && !find('iframe')) {
    find('#inspector').append(
      Object.assign(document.createElement('iframe'), { title: 'Inspector', src: frameUrl }));
  }
}

/**
 * Forgets the capture, and stops any work on it.
 * @param {string} [error]
 */
function startOver(error = '') {
  if (worker) worker.terminate();
  worker = undefined;
  for (const url of [save.href, frameUrl]) URL.revokeObjectURL(url);
  for (const id of ['#inspector', '#warning', '#verdict pre']) find(id).textContent = '';
  find('#error').textContent = error;
  document.title = 'acscope';
  show('start');
}

/** @param {string} words @param {number} [share] */
function showProgress(words, share) {
  find('#stage').textContent = words;
  if (share === undefined) bar.removeAttribute('value');
  else bar.value = share;
  show('working');
}

/** @param {File} file @param {Outcome & {report: Blob}} outcome */
function showOutcome(file, { counts, verdict, checked, warning, dropped, report }) {
  startOver();
  document.title = `${file.name} – acscope`;
  find('#name').textContent = file.name;
  find('#counts').textContent = checked ? counts : `No movement to check; ${counts}`;
  find('#verdict pre').textContent = verdict;
  find('#warning').textContent = [
    warning,
    dropped && `The inspector had no room for ${dropped} events. The verdict covers them all.`,
  ].filter(Boolean).join('\n');
  save.href = URL.createObjectURL(report);
  // A page on disk may not reach into its frame, so the frame passes on what is dropped there.
  const tag = 'script';
  const passOn = `<${tag}>(${takeDrops})((files) => parent.postMessage(files, '*'))</${tag}>`;
  frameUrl = URL.createObjectURL(new Blob([report, passOn], { type: report.type }));
  save.download = `${file.name}.html`;
  show('verdict');
}

/** @param {File} file @param {News} news */
function hear(file, news) {
  if ('error' in news) {
    startOver(news.error);
  } else if ('read' in news) {
    showProgress(`Reading ${file.name}: ${megabytes(news.read)} of ${megabytes(file.size)}`,
      news.read / (file.size || 1));
  } else if ('written' in news) {
    showProgress(`Making the inspector: ${megabytes(news.written)}`);
  } else {
    showOutcome(file, news);
  }
}

/** @param {File[]} files */
function open([file, ...others]) {
  if (!file) return;
  if (others.length) {
    startOver('Drop one capture at a time. The command line takes several.');
  } else if (file.size > LIMIT_BYTES) {
    startOver(`${file.name} is ${megabytes(file.size)}, and this page takes up to ` +
      `${megabytes(LIMIT_BYTES)}. Cut it with editcap or "acscope convert", ` +
      'or run "acscope compare" on the whole.');
  } else {
    startOver();
    showProgress(`Reading ${file.name}`, 0);
    worker = new Worker(workerUrl);
    worker.onmessage = ({ data, target }) => target === worker && hear(file, data);
    worker.onerror = ({ message }) => startOver(`This browser could not run acscope: ${message}`);
    worker.postMessage(file);
  }
}

/** @param {(files: File[]) => void} take */
function takeDrops(take) {
  for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer || !event.dataTransfer.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dragging', type === 'dragover');
      if (type === 'drop') take([...event.dataTransfer.files]);
    });
  }
}

find('#limit').textContent = megabytes(LIMIT_BYTES);
find('#cancel').onclick = () => startOver();
for (const button of findAll('.choose')) button.onclick = () => chooser.click();
for (const tab of findAll('nav button')) tab.onclick = () => show(tab.dataset.view);
chooser.onchange = () => {
  open([...chooser.files || []]);
  chooser.value = '';
};
takeDrops(open);
onmessage = ({ source, data }) => source && source === frames[0] && open(data);

export {};
