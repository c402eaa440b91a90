// An index is no key, even where the keys are integers.
let rooms = [7: "hall"]
print(rooms[rooms.startIndex], rooms[rooms.index(forKey: 7)!].value, rooms.index(forKey: 0) == nil, rooms[0] as Any)
