// Dictionaries hold their keys and values, and arrays release what they remove in a fixed order.
final class Part { let name: String; init(_ name: String) { self.name = name }; deinit { print("release", name) } }
final class Tag: Hashable {
    let text: String
    init(_ text: String) { self.text = text }
    static func == (a: Tag, b: Tag) -> Bool { a.text.lowercased() == b.text.lowercased() }
    func hash(into hasher: inout Hasher) { hasher.combine(text.lowercased()) }
    deinit { print("release tag", text) }
}
var parts: [Tag: Part] = [:]
var tag: Tag? = Tag("bolt")
parts[tag!] = Part("old")
tag = Tag("BOLT")
parts[tag!] = Part("new")
print(parts.count, parts.keys.first!.text, parts[tag!]!.name)
var removed = parts.removeValue(forKey: tag!)
removed = nil
tag = nil

var groups: [Int: [Part]] = [:]
for name in ["f", "E", "D", "c", "B", "a"] { groups[name.count, default: []].append(Part(name)) }
groups[1]?.swapAt(0, 5)
var all = Array(groups[1]!.lazy.filter { $0.name != "c" })
groups = [:]
all.removeAll { $0.name < "a" }
all.sort { $0.name > $1.name }
for part in all { print("kept", part.name) }
all = []
