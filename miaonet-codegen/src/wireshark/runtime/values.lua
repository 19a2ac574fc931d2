-- Lists, sets, maps and enums, as expressions and hooks see them.

local wide = require("wide")

local values = {}

---Bytes as a string, from the first `count` of a list of numbers.
function values.bytes(list, count)
    local chunks = {}
    for from = 1, count, 4096 do
        chunks[#chunks + 1] = string.char(table.unpack(list, from, math.min(from + 4095, count)))
    end
    return table.concat(chunks)
end

---A list keeps its length in `n`, since an absent item leaves a hole. One from a hook need not.
function values.len(list)
    return list.n or #list
end

function values.push(list, item)
    list.n = list.n + 1
    list[list.n] = item
end

local Keyed = {}

---A set is a list of its items, and a map one of `{ key, value }`. Under each key's fingerprint, `by_key`
---has a table that holds any value.
function values.keyed()
    return setmetatable({ n = 0, by_key = {} }, Keyed)
end

---Text that only an equal value has.
local function fingerprint(value)
    if type(value) == "string" then
        return #value .. ":" .. value
    elseif type(value) == "number" then
        return ("%.17g"):format(value)
    elseif type(value) ~= "table" or wide.is(value) then
        return tostring(value)
    end
    local parts = {}
    for key, part in pairs(getmetatable(value) == Keyed and value.by_key or value) do
        parts[#parts + 1] = fingerprint(key) .. "=" .. fingerprint(part)
    end
    table.sort(parts)
    return "{" .. table.concat(parts, ",") .. "}"
end

function values.same(a, b)
    return fingerprint(a) == fingerprint(b)
end

local function insert(keyed, key, value, entry)
    local id = fingerprint(key)
    if keyed.by_key[id] then
        return false
    end
    keyed.by_key[id] = { value }
    values.push(keyed, entry)
    return true
end

function values.add(set, item)
    return insert(set, item, nil, item)
end

function values.put(map, key, value)
    return insert(map, key, value, { key, value })
end

---The value of `key` in a list of its own, or nil.
function values.find(map, key)
    return map.by_key[fingerprint(key)]
end

---The name of the variant with this ID, in a table of an enum's names.
function values.name(names, id)
    local name = names[wide.is(id) and (id:abs() < 2 ^ 53 and id:tonumber() or tostring(id)) or id]
    for _, range in ipairs(not name and names.ranges or {}) do
        if wide.of(range.first) <= id and wide.of(range.last) >= id then
            return range.name
        end
    end
    return name
end

---The variant with this ID, of an enum that has no fields, or nil.
function values.variant(names, id)
    local name = values.name(names, id)
    return name and { variant = name, id = id }
end

return values
