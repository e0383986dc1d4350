// Runs in the page's own world, before its scripts. It traces timers, requests and changes
// back to what caused them, so that fovea can wait for an action's work and for nothing else.
(() => {
  const KEY = Symbol.for('fovea');
  // A popup's first document inherits the window of the blank one before it.
  const inherited = /** @type {Marked<Watcher>} */ (/** @type {Window} */ (window))[KEY];
  if (inherited) return inherited.observe(document);

  const LONGEST_TIMER = 1000;
  const DEEPEST_TIMERS = 4;
  const LONGEST_LOOP = 1500;
  const SLOWEST_ANIMATED_INTERVAL = 250;
  const LONGEST_ANIMATION = 2000;
  const LONGEST_REQUEST = 10000;
  const LONGEST_LOAD_REQUEST = 5000;
  const LONGEST_REPLY = 500;
  const LONGEST_DELAY = 10500;
  const LONGEST_FIRST_DRAW = 3000;
  const LONGEST_FIRST_ROUND = 500;
  const LARGEST_SHELL = 100;
  const EMPTY_MOUNT = ':is(main,[role=main],#root,#app,app-root):empty';
  const SCROLL_REST = 40;
  const FRAME = 20;
  const LONGEST_SKIPPED_ANIMATION = 600;

  // Pages and their fake clocks replace these later.
  const { Map, Set, WeakMap, WeakRef, Proxy, Error, Reflect, URL } = window;
  const { userActivation } = navigator;
  const now = performance.now.bind(performance);
  const microtask = queueMicrotask.bind(window);
  const currentEvent = /** @type {() => Event | undefined} */ (Object.getOwnPropertyDescriptor(window, 'event')?.get);
  const nativeThen = Promise.prototype.then;
  /** @type {<T>(promise: Promise<T>, ...handlers: [(value: T) => T, (error: unknown) => never]) => Promise<T>} */
  const then = (promise, ...handlers) => Reflect.apply(nativeThen, promise, handlers);

  // Go's number for the action in hand.
  let currentTurn = 0;

  // A chain is all that follows from one input event. The rest belongs to the background,
  // where work counts from the first time that its call site or address was seen.
  /** @returns {Chain} */
  const newChain = () => ({ born: now(), turn: currentTurn, firstSeen: new Map() });
  /** @type {Cause} */
  const background = { chain: newChain(), timers: 0, loopEnd: null };
  /** @type {Set<Work>} */
  const pending = new Set();
  /** @type {Input | null} */
  let lastInput = null;
  /** @type {Cause | null} */
  let running = null;

  // Listeners on a request or a port run in the order added, so ours cannot come first.
  /** @type {WeakMap<EventTarget, Work>} */
  const workOn = new WeakMap();
  // Outside an event it is undefined, which a WeakMap takes as a key that it lacks.
  const eventTarget = () => /** @type {EventTarget} */ (Reflect.apply(currentEvent, window, [])?.target);
  const cause = () => running ?? workOn.get(eventTarget()) ?? (lastInput?.event.eventPhase ? lastInput : background);

  // resume makes work the cause of the current callback and of the promise jobs that follow it.
  /** @param {Cause} work */
  function resume(work) {
    const turn = (running = { ...work });
    let hops = 32;
    const expire = () => {
      if (running !== turn) return;
      if (hops--) microtask(expire);
      else running = null;
    };
    microtask(expire);
  }

  // begin records work, and has fovea wait for it for up to patience milliseconds.
  /** @param {string} site @param {number} patience @param {{timer?: boolean, repeats?: boolean, due?: number}} [kind] */
  function begin(site, patience, { timer = false, repeats = false, due = 0 } = {}) {
    const from = cause();
    const { chain, timers, loopEnd, asked } = from;
    const started = now();
    if (chain.firstSeen.size > 2000) chain.firstSeen.clear();
    const earlier = chain.firstSeen.get(site);
    if (!earlier) chain.firstSeen.set(site, { started, from });
    const first = earlier?.started ?? started;
    const inBackground = chain === background.chain;
    /** @type {Work} */
    const work = { chain, asked, born: inBackground ? first : chain.born, timers: due > 0 ? timers + 1 : timers, loopEnd, until: started + patience, isPause: false };
    if (repeats || (timer && earlier && (earlier.from !== from || started - first > FRAME))) {
      work.loopEnd ??= inBackground ? 0 : first + LONGEST_LOOP;
    }
    const worthWaiting = work.loopEnd === null ? work.timers <= DEEPEST_TIMERS : started + due <= work.loopEnd;
    work.isPause = timer && (due > 0 || work.loopEnd !== null);
    work.isTick = due >= LONGEST_TIMER && !chain.origin;
    if (repeats) work.until = /** @type {number} */ (work.loopEnd);
    if (worthWaiting && patience > 0) pending.add(work);
    return work;
  }

  /** @type {Wrap} */
  function wrap(owner, name, call) {
    const native = owner?.[name];
    if (owner && typeof native === 'function') owner[name] = new Proxy(native, /** @type {ProxyHandler<typeof native>} */ ({ apply: /** @type {Function} */ (call) }));
  }

  // DevTools reports the stack of each request, but not whether it is a beacon, or what set it off: a
  // timer of the page's own, a text field, or a press some time ago. So those run through these functions, whose names Go looks for.
  /** @param {Function} callback @param {unknown} self @param {unknown[]} args */
  const foveaAside = (callback, self, args) => Reflect.apply(callback, self, args);
  /** @param {Function} callback @param {unknown} self @param {unknown[]} args */
  const foveaBeacon = (callback, self, args) => Reflect.apply(callback, self, args);
  /** @param {Function} callback @param {unknown} self @param {unknown[]} args */
  const foveaField = (callback, self, args) => Reflect.apply(callback, self, args);
  /** @param {Function} callback @param {unknown} self @param {unknown[]} args */
  const foveaLate = (callback, self, args) => Reflect.apply(callback, self, args);

  // Of what an entry or a press has started, these timers and requests may yet lead to a write.
  /** @type {Set<Work>} */
  const delayed = new Set();
  /** @param {Work} work @param {number} due */
  function noteDelay(work, due) {
    for (const earlier of delayed) if (earlier.chain.born + LONGEST_DELAY < now()) delayed.delete(earlier);
    if (work.chain.origin && now() + due <= work.chain.born + LONGEST_DELAY) delayed.add(work);
  }
  /** @type {Watcher['hasTimers']} */
  const hasTimers = (turns) => [...delayed].some(({ chain }) => turns.includes(chain.turn) && now() - chain.born <= LONGEST_DELAY);

  // The stack's lines are the message, this function, the wrapper and the page's caller.
  const callSite = () => String(new Error().stack).split('\n', 4)[3] ?? '';

  /** @param {Starter} start @param {Canceller} cancels @param {Map<unknown, Work>} scheduled @param {(delay: number) => Schedule} describe */
  function wrapScheduler(start, cancels, scheduled, describe) {
    wrap(window, start, (native, self, [callback, ...rest]) => {
      if (typeof callback !== 'function') return Reflect.apply(native, self, [callback, ...rest]);
      const { patience, isAside, ...kind } = describe(/** @type {number} */ (rest[0]));
      const work = begin(`${callSite()} ${kind.due}`, patience, { timer: true, ...kind });
      // An interval that a page sets up as it starts is not waited for, but its first round may draw the page.
      const isFirstDraw = kind.repeats && markedRoute === null && work.chain === background.chain && work.born >= now() - FRAME && Number(rest[0] ?? 0) <= LONGEST_FIRST_ROUND;
      if (isFirstDraw) pending.add(Object.assign(work, { until: now() + LONGEST_TIMER }));
      if (scheduled === timeouts) noteDelay(work, Number(rest[0]) || 0);
      /** @type {number} */
      const id = Reflect.apply(native, self, [/** @this {unknown} @param {unknown[]} args */ function (...args) {
        if (!kind.repeats) {
          scheduled.delete(id);
          pending.delete(work);
          delayed.delete(work);
        }
        if (isFirstDraw) pending.delete(work);
        resume(work);
        return (isAside ? foveaAside : Reflect.apply)(callback, this, args);
      }, ...rest]);
      scheduled.set(id, work);
      return id;
    });
    wrap(window, cancels, (native, self, args) => {
      const work = scheduled.get(args[0]);
      if (work) {
        pending.delete(work);
        delayed.delete(work);
      }
      scheduled.delete(args[0]);
      return Reflect.apply(native, self, args);
    });
  }
  /** @type {Map<unknown, Work>} */
  const timeouts = new Map(); // Timeouts and intervals share their ids.
  wrapScheduler('setTimeout', 'clearTimeout', timeouts, (delay) => {
    const due = +delay > 16 ? +delay : 0;
    return { due, patience: due <= LONGEST_TIMER ? due + LONGEST_TIMER : 0, isAside: !userActivation.isActive };
  });
  wrapScheduler('setInterval', 'clearInterval', timeouts, (period) =>
    ({ due: 0, repeats: true, patience: +period > SLOWEST_ANIMATED_INTERVAL ? 0 : LONGEST_LOOP, isAside: !userActivation.isActive }));
  for (const name of /** @type {const} */ (['AnimationFrame', 'IdleCallback'])) {
    wrapScheduler(`request${name}`, `cancel${name}`, new Map(), () => ({ due: 0, patience: 200 }));
  }

  /** @template T @param {Promise<T>} promise @param {Work} work @param {(value: T) => void} [onValue] */
  function follow(promise, work, onValue) {
    const end = (isAnswered = true) => {
      endWork(work, isAnswered);
      resume(work);
    };
    return then(promise, (value) => {
      end();
      onValue?.(value);
      return value;
    }, (error) => {
      end(false);
      throw error;
    });
  }

  const LONG_POLL = /(\b|long)poll(ing)?\b|\b(comet|subscribe|listen)\b/i;
  const MOST_POLLS = 8;
  // Go keeps these for the origin's next document, which cannot tell a poll by its first request.
  /** @type {Set<string>} */
  const polls = new Set();
  /** @type {string | null} */
  let toldPolls = null;
  /** @type {Set<Work>} */
  const unanswered = new Set();

  /** @param {string[] | null} known */
  function findPolls(known) {
    if (toldPolls === null) known?.forEach((call) => polls.add(call));
    for (const work of unanswered) {
      const call = work.asked?.call ?? '';
      if (work.loopEnd === null && work.until < now()) polls.add(call);
      if (!polls.has(call)) continue;
      work.loopEnd = 0;
      pending.delete(work);
    }
    const list = [...polls].slice(-MOST_POLLS);
    const isNews = list.join() !== (toldPolls ?? known?.join() ?? '');
    toldPolls = list.join();
    return isNews ? list : null;
  }

  // What has been answered is no poll, unless it is asked again.
  /** @param {Work} work */
  function endWork(work, isAnswered = true) {
    pending.delete(work);
    delayed.delete(work);
    if (unanswered.delete(work) && isAnswered) polls.delete(work.asked?.call ?? '');
  }

  // beginRequest also returns the function through which to send it.
  /** @param {string} address @param {unknown} body */
  function beginRequest(address, body, awaited = true) {
    const url = URL.parse?.(address, document.baseURI);
    const site = url ? url.origin + url.pathname : '';
    const { chain, asked, timers } = cause();
    const inBackground = chain === background.chain;
    const isFresh = !chain.firstSeen.has(site) && now() - chain.born <= LONGEST_DELAY;
    // A long poll is asked again as soon as it has been answered, with little more than a new cursor.
    const call = site + (typeof body === 'string' ? body.slice(0, 60).replace(/\d+/g, '') : '');
    const since = asked?.call === call ? asked.since : now();
    const isPoll = now() - since > (inBackground ? LONGEST_TIMER : LONGEST_REQUEST) || (inBackground && LONG_POLL.test(address));
    const work = begin(site, awaited && !isPoll ? (inBackground ? LONGEST_LOAD_REQUEST : LONGEST_REQUEST) : 0);
    work.asked = { call, since };
    if (isPoll) work.loopEnd = 0;
    if (inBackground && awaited) unanswered.add(work);
    if (inBackground && asked?.call === call && work.loopEnd === 0 && timers === 0) polls.add(call);
    if (isFresh && (timers > 0 || cause().loopEnd !== null)) noteDelay(work, 0);
    const isLate = chain.origin === 'press' && isFresh && now() - chain.born > LONGEST_TIMER;
    return { work, send: chain.origin === 'field' && now() - chain.born <= LONGEST_DELAY ? foveaField : isLate ? foveaLate : Reflect.apply };
  }

  // Chrome passes on the body of an answer that may not be stored only as its page reads it.
  /** @param {Response} response */
  async function drain(response) {
    const { headers } = response;
    if (!response.ok || headers.has('content-length') || !/no-store/.test(headers.get('cache-control') ?? '') || !/[/+]json\b|^text\/(plain|html|javascript)\b|^$/.test(headers.get('content-type') ?? '')) return;
    const reader = response.clone().body?.getReader();
    for (let chunks = 0; reader && chunks < 8 && !(await Reflect.apply(nativeRead, reader, [])).done; chunks++);
    await reader?.cancel();
  }
  const nativeRead = ReadableStreamDefaultReader.prototype.read;

  // A request is over with its headers, unless the page goes on to read the body.
  /** @type {WeakMap<Response, Work>} */
  const requestOf = new WeakMap();
  wrap(window, 'fetch', (native, self, args) => {
    const isBeacon = /** @type {(RequestInit | undefined)[]} */ (args).some((given) => given?.keepalive || given?.mode === 'no-cors');
    const request = /** @type {Request} */ (args[0]);
    const { work, send } = beginRequest(String(request?.url ?? request), args[1]?.body, args[1]?.mode !== 'no-cors');
    const writes = !/^(get|head)$/i.test(args[1]?.method ?? request?.method ?? 'get');
    return follow(isBeacon ? send(foveaBeacon, null, [native, self, args]) : send(native, self, args), work, (/** @type {Response} */ response) => {
      requestOf.set(response, work);
      if (writes) drain(response).catch(() => {});
    });
  });
  for (const name of /** @type {const} */ (['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData'])) {
    wrap(Response.prototype, name, (native, response, args) => {
      const request = requestOf.get(response);
      const work = request ? { ...request } : begin('body', LONGEST_REPLY);
      if (work.loopEnd === null) pending.add(work);
      return follow(Reflect.apply(native, response, args), work);
    });
  }
  wrap(ReadableStreamDefaultReader.prototype, 'read', (native, reader, args) =>
    follow(Reflect.apply(native, reader, args), begin('stream', LONGEST_REPLY, { timer: true })));

  /** @type {WeakMap<XMLHttpRequest, string>} */
  const addressOf = new WeakMap();
  wrap(XMLHttpRequest.prototype, 'open', (native, request, args) => {
    addressOf.set(request, String(args[1]));
    return Reflect.apply(native, request, args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (native, request, args) => {
    const { work, send } = beginRequest(addressOf.get(request) ?? '', args[0]);
    workOn.set(request, work);
    request.addEventListener('loadend', () => endWork(work, request.status > 0), { once: true });
    return send(native, request, args);
  });

  // A message to a socket or a worker is waited for until the page has reacted to an answer.
  /** @type {Set<Question>} */
  const questions = new Set();
  /** @type {(site: string) => (native: Function, channel: EventTarget, args: unknown[]) => unknown} */
  const asking = (site) => (native, channel, args) => {
    if (cause().chain !== background.chain) {
      const question = { channel, work: begin(site, LONGEST_REPLY), answered: false };
      questions.add(question);
      channel.addEventListener('message', () => (question.answered = true), { once: true });
    }
    return Reflect.apply(native, channel, args);
  };
  wrap(window.WebSocket?.prototype, 'send', asking('send'));
  wrap(window.Worker?.prototype, 'postMessage', asking('postMessage'));

  // Frameworks such as React yield by posting to a channel of their own.
  /** @type {WeakMap<MessagePort, MessagePort>} */
  const otherPort = new WeakMap();
  window.MessageChannel = new Proxy(MessageChannel, {
    construct(native, args, target) {
      /** @type {MessageChannel} */
      const channel = Reflect.construct(native, args, target);
      otherPort.set(channel.port1, channel.port2).set(channel.port2, channel.port1);
      return channel;
    },
  });
  wrap(MessagePort.prototype, 'postMessage', (native, port, args) => {
    const receiver = otherPort.get(port);
    if (receiver?.onmessage) {
      const work = begin('port', LONGEST_REPLY, { timer: true });
      workOn.set(receiver, work);
      receiver.addEventListener('message', () => pending.delete(work), { once: true });
    }
    return Reflect.apply(native, port, args);
  });

  // since is when the action began. All that a new document does counts as the action's work.
  let since = 0;
  let revision = 0;
  let lastChange = -Infinity;
  let lastShift = -Infinity;
  let lastAmbientChange = -Infinity;
  let lastScroll = -Infinity;
  let scrolls = 0;
  /** @type {number[]} */
  let markedScroll = [];
  let scrollingUntil = 0;
  /** @type {WeakMap<EventTarget, Past>} */
  const pastOf = new WeakMap();

  // isAmbient reports whether a change has nothing to do with the action. One that nothing
  // explains is ambient if its node had changed twice with no input between, as a ticker does.
  /** @param {Past} past */
  function isAmbient(past) {
    const { chain, loopEnd } = cause();
    if (loopEnd !== null && loopEnd < now()) return true;
    if (chain !== background.chain) return chain.born < since;
    if (past.input === lastInput) past.restlessSince ??= now();
    past.input = lastInput;
    return past.restlessSince !== undefined && past.restlessSince < since;
  }

  /** @param {EventTarget} node */
  function noteChange(node) {
    const past = pastOf.get(node) ?? {};
    pastOf.set(node, past);
    past.ambient = isAmbient(past);
    if (past.ambient) {
      lastAmbientChange = now();
      return false;
    }
    revision++;
    lastChange = now();
    for (const { channel, work, answered } of questions) {
      if (answered || channel === eventTarget()) pending.delete(work);
    }
    return true;
  }

  // A route is an address without its queries, or its anchor within the page.
  const route = () => location.pathname + (/^#[!/][^?]*/.exec(location.hash) ?? '');
  /** @type {string | null} */
  let markedRoute = null;
  let parsed = Infinity;
  let lastPress = { at: -Infinity, route: '' };
  /** @type {WeakMap<Node, Appearance>} */
  const appearances = new WeakMap();

  /** @param {MutationRecord[]} records */
  function noteAppearances(records) {
    const changed = now();
    const prompted = (!!cause().chain.origin || changed - lastPress.at < LONGEST_TIMER) && lastPress.route === route();
    for (const { type, target, addedNodes } of records) {
      for (const node of addedNodes) appearances.set(node, { added: changed, changed, prompted });
      if (type !== 'attributes') continue;
      const before = appearances.get(target);
      appearances.set(target, { added: before?.added ?? -Infinity, changed, prompted: prompted || !!before?.prompted });
    }
  }

  // lineOf lists an element and those around it, within the body.
  /** @param {Node | null | undefined} node @returns {Element[]} */
  function lineOf(node) {
    const line = [];
    for (; node && node !== document.body; node = node.parentNode ?? /** @type {ShadowRoot} */ (node).host) {
      if (node.nodeType === Node.ELEMENT_NODE && node !== document.documentElement) line.push(/** @type {Element} */ (node));
    }
    return line;
  }

  // hasArrived reports whether the action has brought the element at a point, and that stands still.
  /** @param {{x: number, y: number}} at @param {Animation[]} awaited */
  function hasArrived({ x, y }, awaited) {
    const line = lineOf(document.elementFromPoint(x, y));
    const seen = line.flatMap((element) => appearances.get(element) ?? []);
    const isMoved = awaited.some(({ effect }) => line.includes(/** @type {Element} */ (/** @type {KeyframeEffect} */ (effect).target)));
    // What its server sent counts as old, since a timer may yet bring that to life.
    return !isMoved && seen.some(({ added }) => added >= since && added > parsed) && seen.every(({ changed }) => now() - changed > 2 * FRAME);
  }

  // The overlay that the action pressed in, if no earlier press had opened it.
  /** @type {Element | undefined} */
  let pressedOverlay;
  /** @param {Element} element */
  const floats = (element) => element.matches('dialog,[role=dialog],[role=alertdialog]') || /^(fixed|sticky)$/.test(getComputedStyle(element).position);
  window.addEventListener('pointerdown', (event) => {
    const line = lineOf(/** @type {Node} */ (event.composedPath()[0]));
    const at = line.findIndex(floats);
    pressedOverlay = at < 0 || line.slice(at).some((element) => appearances.get(element)?.prompted) ? undefined : line[at];
  }, { capture: true, passive: true });
  /** @param {Element} overlay */
  function isGone(overlay) {
    const { top, bottom, left, right } = overlay.getBoundingClientRect();
    return !overlay.checkVisibility({ opacityProperty: true, visibilityProperty: true }) || bottom <= Math.max(top, 0) || top >= innerHeight || right <= 0 || left >= innerWidth;
  }

  // An element is in motion while it only repeats itself, but for its figures, as a clock, a blinking
  // light or a progress bar does. Any other change is news.
  const MOST_MOTIONS = 50;
  /** @type {WeakMap<Node, {changes: number, shapes: Set<string>}>} */
  const habits = new WeakMap();
  /** @type {Record<'motions' | 'news', Map<Node, number>>} */
  const lately = { motions: new Map(), news: new Map() };
  /** @param {Map<Node, number>} times @param {Node} node */
  function noteLately(times, node) {
    times.delete(node);
    if (times.set(node, now()).size > MOST_MOTIONS) times.delete(/** @type {Node} */ (times.keys().next().value));
  }
  /** @param {MutationRecord} record */
  function shapesOf({ type, target, attributeName, oldValue, removedNodes, addedNodes }) {
    const texts = type === 'childList' ? [removedNodes, addedNodes].map((nodes) => [...nodes].slice(0, 9).map((node) => node.textContent).join())
      : [oldValue, attributeName ? /** @type {Element} */ (target).getAttribute(attributeName) : target.nodeValue];
    return texts.map((text) => `${attributeName} ${text?.slice(0, 500).replace(/-?[\d.]+/g, '')}`);
  }
  /** @param {MutationRecord[]} records */
  function noteMotions(records) {
    if (document.readyState === 'loading') return;
    if (records.length > MOST_MOTIONS) return noteLately(lately.news, document.documentElement);
    const isLoop = cause().loopEnd !== null;
    for (const record of records) {
      const { target, addedNodes } = record;
      const habit = habits.get(target) ?? { changes: 0, shapes: new Set() };
      habits.set(target, habit);
      // A node's first change outside a loop is news whatever it is, and most nodes have no second.
      const [was, is] = habit.changes++ > 0 || isLoop ? shapesOf(record) : [];
      if (is !== undefined && habit.shapes.size < MOST_MOTIONS) habit.shapes.add(was);
      const added = [...addedNodes].filter((node) => node.nodeType === Node.ELEMENT_NODE).slice(0, 9);
      if (habit.shapes.has(is) && (isLoop || habit.changes > 2)) noteLately(lately.motions, target);
      else for (const node of added.length ? added : [target]) noteLately(lately.news, node);
    }
  }

  // motions tells where the page has moved by itself in the last milliseconds, and where it has news.
  /** @type {Watcher['motions']} */
  function motions(milliseconds) {
    /** @param {Map<Node, number>} times */
    const recent = (times) => [...times].filter(([, time]) => time > now() - milliseconds).map(([node]) => node);
    /** @param {Element} element */
    const boxOf = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x, y, w: width, h: height };
    };
    /** @param {Node} node */
    const around = (node) => [...lineOf(node), document.documentElement];
    const moving = [...recent(lately.motions), ...animations().flatMap(({ effect }) => /** @type {KeyframeEffect} */ (effect).target ?? [])];
    return {
      // What moves or grows has been elsewhere in its parent, and shifts its neighbours.
      moving: moving.filter((node) => node.isConnected).flatMap((node) => around(node).slice(0, 2).map(boxOf)),
      news: recent(lately.news).filter((node) => node.isConnected && !document.head?.contains(node)).map((node) => boxOf(around(node)[0])),
      frames: [...document.querySelectorAll('iframe')].map(boxOf), size: { x: innerWidth, y: innerHeight },
    };
  }

  /** @param {MutationRecord[]} records */
  function noteMutations(records) {
    noteAppearances(records);
    noteMotions(records);
    for (const node of new Set(records.map((r) => r.target))) if (noteChange(node)) lastShift = now();
  }
  const mutations = new MutationObserver(noteMutations);
  document.addEventListener('readystatechange', () => {
    noteMutations(mutations.takeRecords());
    parsed = now();
  }, { once: true });

  // A walk through an area scrolls it by script, which is its input. A list answers a scroll event or an observer.
  /** @type {Cause | null} */
  let walked = null;
  const walkCause = () => (walked && walked.chain.born >= since && now() - walked.chain.born < LONGEST_TIMER ? walked : null);
  /** @param {Event} event */
  function followScroll(event) {
    const from = walkCause();
    if (from) lastInput = { ...from, event };
  }
  window.addEventListener('fovea-scroll', () => (walked = { chain: newChain(), timers: 0, loopEnd: null }), true);
  window.addEventListener('scroll', followScroll, { capture: true, passive: true });
  window.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct: (native, [callback, ...rest], target) => Reflect.construct(native, [typeof callback !== 'function' ? callback : new Proxy(callback, {
      apply(...call) {
        const from = walkCause();
        if (from) resume(from);
        return Reflect.apply(...call);
      },
    }), ...rest], target),
  });

  /** @type {Set<WeakRef<Document | ShadowRoot>>} */
  const roots = new Set();
  /** @type {Watcher['observe']} */
  function observe(root) {
    roots.add(new WeakRef(root));
    mutations.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
    for (const type of ['input', 'toggle', 'invalid', 'select']) {
      root.addEventListener(type, (event) => noteChange(/** @type {Node} */ (event.target)), true);
    }
    root.addEventListener('focusin', (event) => {
      const target = /** @type {Node & Partial<HTMLElement>} */ (event.target);
      if (target.isContentEditable || target.matches?.('input,textarea,select')) noteChange(target);
    }, true);
    root.addEventListener('scroll', (event) => {
      followScroll(event);
      scrolls++;
      lastScroll = now();
      if (noteChange(/** @type {Node} */ (event.target))) scrollingUntil = now() + SCROLL_REST;
    }, { capture: true, passive: true });
    root.addEventListener('scrollend', () => (scrollingUntil = 0), { capture: true, passive: true });
  }
  wrap(Element.prototype, 'attachShadow', (native, host, args) => {
    const root = Reflect.apply(native, host, args);
    observe(root);
    return root;
  });
  observe(document);

  /** @param {Event & Partial<KeyboardEvent>} event @returns {Chain['origin']} */
  function originOf(event) {
    if (/over$|out$|move$|^wheel|^focus(in)?$|^popstate|^hashchange/.test(event.type) && event.type !== 'focusout') return undefined;
    const target = /** @type {Partial<HTMLElement>} */ (event.composedPath()[0]);
    const isText = target?.isContentEditable || target?.matches?.('textarea,input:not([type=checkbox],[type=radio],[type=submit],[type=button],[type=image],[type=file])');
    const isCommand = event.key === 'Enter' || event.ctrlKey || event.metaKey;
    return isText && !isCommand && /^key|input$|^change|^blur|^focusout/.test(event.type) ? 'field' : 'press';
  }

  for (const type of ['pointerover', 'pointerout', 'pointermove', 'pointerdown', 'pointerup', 'mouseover',
    'mouseout', 'mousemove', 'mousedown', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu', 'wheel',
    'touchstart', 'touchend', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change', 'submit',
    'focus', 'blur', 'focusin', 'focusout', 'dragstart', 'dragend', 'drop', 'popstate', 'hashchange']) {
    window.addEventListener(type, (event) => {
      // Events that a script fires belong to whatever ran the script.
      if (running || lastInput?.event.eventPhase) return;
      lastInput = { event, chain: { ...newChain(), origin: originOf(event) }, timers: 0, loopEnd: null };
      if (/^(pointerdown|click|keydown)$/.test(type)) lastPress = { at: now(), route: route() };
    }, { capture: true, passive: true });
  }

  // A fading colour tells nothing that its end does not, so it is skipped rather than awaited.
  const COSMETIC = /color$|shadow$|^outline|^fill$|^stroke$/;

  function animations() {
    const all = [];
    for (const reference of roots) {
      const root = reference.deref();
      if (root) all.push(...root.getAnimations());
      else roots.delete(reference);
    }
    return all.filter((animation) => animation.playState === 'running');
  }

  /** @param {Animation & Partial<CSSTransition>} animation @param {boolean} hastens */
  function isAwaited(animation, hastens) {
    const effect = /** @type {KeyframeEffect} */ (animation.effect);
    const { target } = effect;
    const remaining = /** @type {number} */ (effect.getComputedTiming().endTime) - /** @type {number} */ (animation.currentTime);
    const isOlder = animation.startTime !== null && /** @type {number} */ (animation.startTime) < since - FRAME;
    // An element that a ticker keeps setting in motion, such as a progress bar, never comes to rest.
    const isDriven = target && (pastOf.get(target)?.ambient || (target.parentNode && pastOf.get(target.parentNode)?.ambient));
    if (!(remaining <= LONGEST_ANIMATION) || isOlder || isDriven) return false;
    // One that waits to begin, or lasts long, may be all the life of a message.
    const isBrief = hastens && Number(effect.getComputedTiming().endTime) <= LONGEST_SKIPPED_ANIMATION;
    if (!isBrief && !COSMETIC.test(animation.transitionProperty ?? '')) return now() < Math.max(since, lastChange) + LONGEST_ANIMATION + FRAME;
    animation.finish();
    return false;
  }

  // mark is called just before each action.
  /** @type {Watcher['mark']} */
  function mark(turn) {
    currentTurn = turn;
    since = now();
    markedScroll = [scrollX, scrollY];
    markedRoute = route();
    pressedOverlay = undefined;
    scrollingUntil = 0;
    pending.clear();
    questions.clear();
  }

  // An app may draw its first screen from what cannot be traced, such as a database or a worker, or after a
  // long timer. So a page with scripts is waited for while it shows no more than that it is loading.
  let hasDrawn = window !== top || !/html/.test(document.contentType);
  let isReady = false;
  document.addEventListener('DOMContentLoaded', () => (isReady = true), { once: true });
  function awaitsFirstDraw() {
    isReady ||= document.readyState === 'complete';
    hasDrawn ||= markedRoute !== null || parsed === Infinity || now() > parsed + LONGEST_FIRST_DRAW || (isReady && (!document.scripts.length || showsContent()));
    return !hasDrawn;
  }
  function showsContent() {
    const elements = document.body?.getElementsByTagName('*');
    if (!elements || elements.length > LARGEST_SHELL) return true;
    // An empty mount may stay so for good, unless a timer of the page's start is yet to run.
    if (document.querySelector(EMPTY_MOUNT) && [...timeouts.values()].some((work) => work.isTick)) return false;
    if (!/^\W*((loading|please wait)\W*)*$/i.test(document.body.innerText)) return true;
    const spinners = animations().map(({ effect }) => /** @type {KeyframeEffect} */ (effect).target);
    return [...elements].some((element) => {
      if (!element.checkVisibility() || spinners.some((spinner) => spinner?.contains(element) || element.contains(spinner))) return false;
      const { backgroundColor, backgroundImage, borderTopWidth } = getComputedStyle(element);
      const isPainted = backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none' || borderTopWidth !== '0px';
      return element.getBoundingClientRect().height > 0 && (isPainted || !!element.shadowRoot || element.matches('img,svg,canvas,video,iframe,embed,object,input,select,textarea'));
    });
  }

  // probe tells how far the page is with the action.
  /** @type {Watcher['probe']} */
  function probe({ polls: knownPolls, hastens, at }) {
    const newPolls = findPolls(knownPolls);
    for (const work of pending) {
      if (work.born < since || work.until < now()) pending.delete(work);
    }
    const moving = animations();
    const awaited = moving.filter((animation) => isAwaited(animation, hastens));
    const animating = awaited.length > 0;
    const isLoading = document.readyState === 'loading' || awaitsFirstDraw();
    // A loop of frames or timers only draws, and so does a pause after a press. One after typing is a debounce.
    const asks = (/** @type {Work} */ work) => !work.isPause || (work.loopEnd === null && work.chain.origin === 'field');
    // Laying out now keeps the next frame from counting as a change after the picture.
    document.documentElement?.getBoundingClientRect();
    return {
      // A replay knows what it waits for, so it need not sit out the seconds that a page counts by itself.
      busy: animating || [...pending].some((work) => !(hastens && work.isTick)) || scrollingUntil > now() || isLoading,
      reacted: animating || lastChange >= since,
      shifted: lastShift >= since || scrollX !== markedScroll[0] || scrollY !== markedScroll[1],
      restless: moving.length > 0 || lastAmbientChange >= since - LONGEST_LOOP,
      asking: [...pending].some(asks) || scrollingUntil > now() || isLoading,
      hasArrived: !!at && hasArrived(at, awaited), dismissed: !!pressedOverlay && isGone(pressedOverlay),
      rerouted: route() !== markedRoute, scrolled: lastScroll >= since, changed: lastShift >= since,
      animating, revision, scrolls, polls: newPolls, hasTimers: delayed.size > 0,
      scale: visualViewport?.scale ?? 1,
    };
  }

  Object.defineProperty(window, KEY, { value: /** @satisfies {Watcher} */ ({ mark, probe, observe, hasTimers, motions }) });
})();
