struct Stack<Element>: Sequence, ExpressibleByArrayLiteral, CustomStringConvertible { private var items: [Element]
 init(arrayLiteral e: Element...) { items = e }; mutating func pop() -> Element? { items.popLast() }; func makeIterator() -> IndexingIterator<[Element]> { items.makeIterator() }
 var description: String { items.map { "\($0)" }.joined(separator: ", ") }; var top: Element? { items.isEmpty ? nil : items[items.count - 1] } }
var s: Stack = [1, 2, 3]; print(s.pop()!, s, s.map { $0 * 2 }, s.top as Any); for x in s { print(x) }
struct Result { var ok: Bool }; struct Range { var a = 1 }; print(Result(ok: true), Range(), [Range()], (1..<3).map { $0 })
enum Optional2<T> { case none, some(T) }; print(Optional2.some("a"), Optional2<Int>.none, [Optional2.some((1, b: 2))])
private struct Hidden { var a = 1 }; fileprivate class H2 { var z = 2; func f() -> Int { z } }; print(Hidden(), H2().f())
typealias Handler<T> = (T) -> Void; typealias Audio = UInt16; let h: Handler<Audio> = { print($0) }; h(Audio.max); let hs: [Handler<Int>] = []; print(hs.count)
let t = (code: 404, text: "Not Found"); print(t, t.0, type(of: t), ()); let (_, w) = t; print(w)
var m = [String: [Int]](); m["a", default: []].append(1); m["a"]!.append(2); print(m, [String: Int]().isEmpty)
let n = Int("12") ?? 0; if let x = Int("a"), x > 0 { print(x) } else { print(n) }; print(String(n) + "x", "a" < "b", Character("a").description, 3.description, true && !false, "\(1.0 / 3)")
if #available(macOS 10, *) { print("avail") }
var str = "abc"; str.insert("!", at: str.endIndex); let r = str.index(str.endIndex, offsetBy: -2)..<str.endIndex; str.removeSubrange(r); print(str, str.indices.count, str.first == "a", str.dropLast(), str.reversed().map { $0 }, str.enumerated().map { "\($0.offset)\($0.element)" })
print([1, 2, 3][1...].reduce(0, +), Array([1, 2, 3][1...].indices), [3, 1].sorted().last!, [[1], [2]].flatMap { $0 }, [1, 2].lastIndex { $0 > 0 }!, [1.5, 2].max()!, ["a": 1].values.reduce(0, +), max("a", "b"), [true].contains(false))
