final class Node {
  let left: Node?, right: Node?
  init(_ left: Node?, _ right: Node?) { self.left = left; self.right = right }
  static func tree(_ depth: Int) -> Node {
    depth == 0 ? Node(nil, nil) : Node(tree(depth - 1), tree(depth - 1))
  }
  func count() -> Int { 1 + (left?.count() ?? 0) + (right?.count() ?? 0) }
}

/// One operation is one node built, visited and destroyed.
func binaryTrees() -> (ops: Int, checksum: Int) {
  var nodes = 0
  for _ in 0..<4 { nodes += Node.tree(16).count() }
  return (nodes, nodes)
}

print(binaryTrees().checksum)
