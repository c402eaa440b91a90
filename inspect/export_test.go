package inspect

import (
	"testing"
	"time"
)

// Most tests here leak on purpose, and need not wait for that.
var defaultGracePeriod = gracePeriod

func init() { gracePeriod = time.Millisecond }

// WaitAsUsual gives survivors their usual time, until t ends.
func WaitAsUsual(t *testing.T) {
	short := gracePeriod
	gracePeriod = defaultGracePeriod
	t.Cleanup(func() { gracePeriod = short })
}

// LabelInTrace is how the targets without assembly read a label.
var LabelInTrace = labelInTrace
