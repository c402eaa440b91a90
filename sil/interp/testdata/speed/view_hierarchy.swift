final class View {
  weak var parent: View?
  var first: View?, second: View?
  init(parent: View?, depth: Int) {
    self.parent = parent
    if depth > 0 {
      first = View(parent: self, depth: depth - 1)
      second = View(parent: self, depth: depth - 1)
    }
  }
  func depthSum() -> Int {
    var steps = 0
    var view = parent
    while let ancestor = view { steps += 1; view = ancestor.parent }
    return steps + (first?.depthSum() ?? 0) + (second?.depthSum() ?? 0)
  }
}

/// One operation is one view built, walked up to the root by weak links, and destroyed.
func viewHierarchy() -> (ops: Int, checksum: Int) {
  var steps = 0
  for _ in 0..<50 {
    let root = View(parent: nil, depth: 10)
    steps += withExtendedLifetime(root) { root.depthSum() }
  }
  return (50 * 2047, steps)
}

print(viewHierarchy().checksum)
