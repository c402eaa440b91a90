//go:build (amd64 || arm64) && !purego

package prefetch

// Around starts to fetch the memory 4 KiB to either side of address. Any address is safe.
func Around(address uintptr)
