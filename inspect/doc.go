// Package inspect finds leaks and misuse, names the guilty line, and shows the
// counts changing. It needs no build tag, and never changes when a Deinit runs.
//
//   - [Check] and [CheckMain] fail a test that leaks an object or an off-heap block.
//     [Keep] tells them what is meant to live on.
//   - [GraphOf] finds cycles, and draws objects with Graphviz or Mermaid.
//   - [Watch] and [WatchNew] report each step in an object's life.
//   - [StartProfile] samples what is alive, for go tool pprof.
//   - [ReportLeaks] samples objects that the collector finds with their Deinit never run.
//   - [ByPayload] lets go-cmp compare handles by what they refer to.
//
// While none of these is in use, objects cost what they do without this package.
package inspect
