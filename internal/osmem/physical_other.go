//go:build !(linux || darwin || windows)

package osmem

import "runtime"

func physical() uint64 {
	if runtime.GOARCH == "wasm" {
		return 2 << 30 // half of what a module can address
	}
	return 0
}
