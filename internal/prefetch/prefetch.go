//go:build (amd64 || arm64) && !purego

package prefetch

// Lines starts to fetch n > 0 cache lines, from address up. Any address is safe.
func Lines(address uintptr, n int)
