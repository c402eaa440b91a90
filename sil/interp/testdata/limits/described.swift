// Without its tables, this would print something else.
class Bell: CustomStringConvertible { var description: String { "a bell" } }
struct Rope: CustomStringConvertible { var description: String { "a rope" } }
print(Rope(), Bell())
