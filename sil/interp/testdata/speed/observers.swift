final class Listener { var total = 0 }

/// One operation is one call of a closure that captured its listener weakly.
/// Each round replaces one listener in sixteen, and its closure.
func observers() -> (ops: Int, checksum: Int) {
  func subscribe(_ listener: Listener) -> (Int) -> Void {
    { [weak listener] event in listener?.total += event }
  }
  var listeners = (0..<1024).map { _ in Listener() }
  var handlers = listeners.map(subscribe)
  for round in 0..<1000 {
    for handler in handlers { handler(round) }
    for i in stride(from: round % 16, to: 1024, by: 16) {
      listeners[i] = Listener()
      handlers[i] = subscribe(listeners[i])
    }
  }
  return (1024 * 1000, listeners.reduce(0) { $0 + $1.total })
}

print(observers().checksum)
