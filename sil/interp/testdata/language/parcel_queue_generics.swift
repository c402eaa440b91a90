protocol Container { associatedtype Item; var count: Int { get }; mutating func append(_ item: Item); subscript(i: Int) -> Item { get } }
struct Queue<E>: Container { var items: [E] = []; var count: Int { items.count }
    mutating func append(_ item: E) { items.append(item) }
    subscript(i: Int) -> E { items[i] } }
extension Array: Container {}
extension Container where Item == Double { func mean() -> Double { var s = 0.0; for i in 0..<count { s += self[i] }; return s / Double(count) } }
extension Queue: Equatable where E: Equatable {}
func same<A: Container, B: Container>(_ a: A, _ b: B) -> Bool where A.Item == B.Item, A.Item: Equatable {
    if a.count != b.count { return false }
    for i in 0..<a.count where a[i] != b[i] { return false }
    return true
}
func position<T: Equatable>(of x: T, in xs: [T]) -> Int? { for (i, y) in xs.enumerated() where x == y { return i }; return nil }
var q = Queue<String>(); q.append("a"); q.append("b")
print(same(q, ["a", "b"]), [1.0, 2.5].mean(), q == Queue(items: ["a"]), position(of: "b", in: q.items) as Any, q)
