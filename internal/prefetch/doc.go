// Package prefetch asks the processor for memory that is likely to be needed soon.
// It is only a hint, and does nothing where there is no assembly for it.
package prefetch
