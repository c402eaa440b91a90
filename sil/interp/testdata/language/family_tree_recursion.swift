indirect enum Tree<T: Comparable> { case leaf, node(Tree, T, Tree)
    func adding(_ x: T) -> Tree { guard case let .node(l, v, r) = self else { return .node(.leaf, x, .leaf) }
        return x < v ? .node(l.adding(x), v, r) : .node(l, v, r.adding(x)) }
    var sorted: [T] { switch self { case .leaf: return []; case let .node(l, v, r): return l.sorted + [v] + r.sorted } } }
let t = ["kim", "al", "zed"].reduce(Tree<String>.leaf) { $0.adding($1) }
print(t.sorted, Tree<Int>.leaf.adding(1))
func mergeSort(_ a: [Int]) -> [Int] { guard a.count > 1 else { return a }
    var l = mergeSort(Array(a[..<(a.count / 2)])), r = mergeSort(Array(a[(a.count / 2)...])), out: [Int] = []
    while let x = l.first, let y = r.first { out.append(x <= y ? l.removeFirst() : r.removeFirst()) }
    return out + l + r }
print(mergeSort([5, 2, 9, 1, 5]))
