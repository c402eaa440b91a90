class Node { var next: Node?; var other: Node?; var kids: [Node] = []; let id: Int; init(_ i: Int) { id = i }; deinit { print("d", id) } }
func f() { var a = (1...6).map(Node.init); a.removeAll { $0.id % 2 == 0 }; print("x"); a[0] = Node(9); a.removeFirst(); print("y"); a = a.filter { $0.id > 3 }; print("z")
 var d = [1: Node(11)]; d[1] = Node(12); d[2] = Node(13); d[1] = nil; print("w"); d[2]?.kids.append(Node(14)); d.removeAll(); print("v")
 for n in [Node(20), Node(21)] { print(n.id) }; print("u"); _ = [Node(30), Node(31)].first; print("t"); for (i, n) in [Node(40), Node(41)].enumerated() { print(i, n.id) }
 print([Node(50), Node(51)].map { $0.id }); let s = [Node(61), Node(60)].sorted { $0.id < $1.id }; print(s.count); for n in [Node(70), Node(71)].reversed() { print(n.id) }; print("end") }
f()
