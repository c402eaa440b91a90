struct Fibs: Sequence { func makeIterator() -> Steps { Steps() }
    struct Steps: IteratorProtocol { var pair = (0, 1); mutating func next() -> Int? { defer { pair = (pair.1, pair.0 + pair.1) }; return pair.0 } } }
print(Array(Fibs().prefix(8)), Fibs().first { $0 > 50 }!)
for (i, f) in Fibs().enumerated() { if i == 3 { break }; print(i, f) }
struct Shelf: Collection { var books: [String]; var startIndex: Int { 0 }; var endIndex: Int { books.count }
    func index(after i: Int) -> Int { i + 1 }; subscript(i: Int) -> String { books[i] } }
let s = Shelf(books: ["c", "a", "b"]); print(s.count, s.sorted(), s.first!, Array(s.dropFirst()), s.contains("a"), s.joined(separator: "+"))
print(stride(from: 10, to: 0, by: -3).map { $0 }, zip("ab", [1, 2]).map { "\($0)\($1)" })
