// Stops the page's calendar at one moment, so that dates look the same in every run. Timers and
// animations go on, since they measure time by other means.
(/** @type {number} */ moment) => {
  const NativeDate = Date;
  NativeDate.now = () => moment;
  window.Date = new Proxy(NativeDate, {
    construct: (native, args, target) => Reflect.construct(native, args.length ? args : [moment], target),
    apply: () => new NativeDate(moment).toString(),
  });
  NativeDate.prototype.constructor = Date;
}
