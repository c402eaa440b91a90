// Blockcache is a block cache over mapped files, built as a storage engine would
// build it. Readers pin blocks and send views of them over a channel, while
// compaction replaces the files. Each file is unmapped, closed and deleted inside
// the release of its last reader, which gets any error from that.
//
//	store ──> version ──> files ─────────> file: a descriptor and a mapping
//	              │                          ^
//	              └─> recent blocks ──> view ┘ <── readers
//
// Each arrow is a count. The program needs a Unix system.
package main
