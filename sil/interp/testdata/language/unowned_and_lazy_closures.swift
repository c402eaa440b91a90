class HTMLElement { let name: String; let text: String?
 lazy var asHTML: () -> String = { [unowned self] in if let text = self.text { return "<\(self.name)>\(text)</\(self.name)>" } else { return "<\(self.name) />" } }
 init(name: String, text: String? = nil) { self.name = name; self.text = text }; deinit { print("\(name) is being deinitialized") } }
var p: HTMLElement? = HTMLElement(name: "p", text: "hello"); print(p!.asHTML()); p = nil
class Customer { var card: Card?; deinit { print("cust") } }; class Card { let number: UInt64; unowned let c: Customer; init(number: UInt64, c: Customer) { self.number = number; self.c = c }; deinit { print("Card #\(number)") } }
var j: Customer? = Customer(); j!.card = Card(number: 1234_5678_9012_3456, c: j!); j = nil
class Dept { var courses: [Course] = [] }; class Course { unowned var d: Dept; unowned var next: Course?; init(_ d: Dept) { self.d = d; next = nil } }
let d = Dept(); let a = Course(d), b = Course(d); a.next = b; d.courses = [a, b]; print(a.next === b, b.next == nil)
struct Level { static var highest = 1; var cur = 1; @discardableResult mutating func advance(to l: Int) -> Bool { if l <= Level.highest { cur = l; return true }; return false } }
var board = [Int](repeating: 0, count: 26); board[03] = +08; board[14] = -10; print(board[3], board.count)
let names = [0: "Zero", 1: "One", 6: "Six"]; print([16, 10].map { (n) -> String in var n = n; var o = ""; repeat { o = names[n % 10]! + o; n /= 10 } while n > 0; return o })
var three = Array(repeating: 0.0, count: 3); print(three + [2.5], three.isEmpty); var sl = ["a", "b", "c"]; sl[0...1] = ["z"]; sl += ["q"]; print(sl); for (i, v) in sl.enumerated() { print("Item \(i + 1): \(v)") }
for n in sl[1...] { print(n) }; for n in sl[..<1] { print(n) }; let r = ...5; print(r.contains(7), r.contains(-1))
let cat: [Character] = ["C", "a", "🐱"]; print(String(cat)); for c in "Dog‼🐶".utf16 { print("\(c) ", terminator: "") }; for s in "D‼".unicodeScalars { print("\(s) \(s.value)") }
let e1: Character = "\u{E9}", e2: Character = "\u{65}\u{301}"; print(e1, e2, "\u{1112}\u{1161}\u{11AB}".count)
