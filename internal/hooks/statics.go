package hooks

import "sync/atomic"

// Checks counts the open leak checks, and is read and changed atomically.
var Checks int32

// Checking reports whether a leak check is open.
func Checking() bool { return atomic.LoadInt32(&Checks) != 0 }

// Changing is called under a check, before a write to the stored property at address,
// which may be a static's. changed must follow the write, even after a panic, and come
// before the old value is released.
var Changing func(address uintptr) (changed func())
