class Guest { var stay: Stay? }
class Stay { var rooms: [Room] = []; var note: Note?
    subscript(i: Int) -> Room { get { rooms[i] } set { rooms[i] = newValue } }
    func announce() { print(rooms.count, "rooms") } }
class Room { let name: String; init(_ n: String) { name = n }; deinit { print("vacate", name) } }
struct Note { var text: String?; func short() -> String? { text.map { String($0.prefix(3)) } } }
let g = Guest()
print(g.stay?.announce() != nil, (g.stay?[0] = Room("never")) == nil)
g.stay = Stay(); g.stay?.rooms.append(Room("loft")); g.stay?[0] = Room("cellar"); g.stay?.note = Note(text: "breakfast")
print(g.stay?.note?.short()?.hasPrefix("b") as Any, g.stay?[0].name ?? "-")
var scores = ["Di": [1, 2]]; scores["Di"]?[0] += 5; scores["Al"]?[0] = 1; print(scores)
var deep: Int?? = .some(nil); print(deep as Any, deep == nil); deep = 3; deep! = nil; print(deep as Any)
let sure: String! = "yes"; print(sure.count); g.stay = nil
