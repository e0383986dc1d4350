package browser

// Blocked reports whether a request has been stopped unsent since the last action began.
func (b *Browser) Blocked() bool { return read(b, func() bool { return b.submits.deed.stopped }) }

// ForgetSubmits begins a new task, against which the failed submits of earlier ones do not count.
func (b *Browser) ForgetSubmits() { b.update(func() { b.submits.open = nil }) }
