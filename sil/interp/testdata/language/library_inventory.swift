struct Book: Equatable { let title: String; let year: Int; var tags: [String] }
var shelf = [Book(title: "Oak", year: 1990, tags: ["tree"]), Book(title: "Ash", year: 1984, tags: []), Book(title: "Elm", year: 1990, tags: ["tree", "old"])]
let byYear = Dictionary(grouping: shelf) { $0.year }
for y in byYear.keys.sorted() { print(y, byYear[y]!.map { $0.title }) }
shelf.sort { ($0.year, $0.title) > ($1.year, $1.title) }
if let i = shelf.firstIndex(where: { $0.tags.isEmpty }) { shelf[i].tags += ["new"] }
let old = shelf; shelf[0].tags.removeAll(); print(old[0], shelf[0], old == shelf)
var codes = [1: "a", 2: "b"]; if let was = codes.updateValue("c", forKey: 1) { print(was) }
print(codes.removeValue(forKey: 2) ?? "", Array(codes.values), codes.first!, codes.contains { $0.value == "c" })
var list = ["egg", "ham", "jam", "tea"]; list[1...2] = ["fig"]; list.insert("oat", at: 0); print(list, list.suffix(from: 2), list.lazy.map { $0.count }.first!)
