package fill

import "time"

// SetPatience spares a test the waits for what will never come.
func (j *Job) SetPatience(patience time.Duration) { j.patience = patience }
