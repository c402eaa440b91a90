/// One operation is one snapshot of a 256-element array and eight writes, the first of which copies.
func copyOnWrite() -> (ops: Int, checksum: Int) {
  var values = Array(0..<256)
  var history = Array(repeating: values, count: 16)
  for step in 0..<500_000 {
    history[step % 16] = values
    for i in 0..<8 { values[(step + 31 * i) % 256] &+= step }
  }
  return (500_000, history.reduce(0) { $0 &+ $1.reduce(0, &+) })
}


print(copyOnWrite().checksum)
