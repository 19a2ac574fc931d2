-- Wireshark's fields: how each is registered, and how it takes a value.

local numbers = require("numbers")
local text = require("text")
local values = require("values")
local wide = require("wide")

---@class Field
---@field name string its filter, less the protocol's name
---@field label string
---@field type string a key of `ftypes`
---@field doc string?
---@field role string? what it is to the part that holds it, unless that is its value
---@field form ("hex"|"char"|"presence"|"status"|"variant")?
---@field width integer? the bits of a number, or of the bytes that `mask` is for
---@field mask integer?
---@field names table? those of an enum's variants
---@field flags Field[]?
---@field flag (integer|string)? the bits that it stands for
---@field port Field?
---@field status Field?
---@field renames table<Field, Field>? its own versions of the fields of the type that it holds
---@field handle userdata the `ProtoField`

local fields = {}

local PRESENCE = { "Some", "None" }
local STATUS = { [0] = "Bad", "Good", "Unverified" }

---The names that a filter can use. Wireshark takes their IDs as doubles.
local function filterable(field)
    local names = {}
    for id, name in pairs(field.names) do
        if type(id) == "number" and (id >= 0 or not field.type:find("64")) then
            names[id] = name
        end
    end
    return next(names) and names
end

function fields.register(field, protocol)
    local names, display = nil, base.NONE
    if field.type == "BOOLEAN" then
        names, display = field.form == "presence" and PRESENCE or nil, field.mask and field.width or display
    elseif field.type:find("INT") then
        names = field.form == "status" and STATUS or field.names and filterable(field)
        display = field.form == "hex" and field.type:find("UINT") and base.HEX or base.DEC
    end
    local filter = protocol .. "." .. field.name
    field.handle = ProtoField.new(field.label, filter, ftypes[field.type], names, display, field.mask, field.doc)
    return field.handle
end

---Has `holder` show `own`, a field of the type that it holds, as `renamed`.
function fields.rename(holder, own, renamed)
    holder.renames = holder.renames or {}
    holder.renames[own] = renamed
end

function fields.has_flag(value, flag)
    if not wide.is(value) and type(flag.flag) == "number" then
        return bit.band(numbers.wrap32(value), numbers.wrap32(flag.flag)) == numbers.wrap32(flag.flag)
    end
    return wide.of(value):band(flag.flag) == wide.of(flag.flag)
end

---What `TreeItem:add` takes for a value, by the field's type.
local ARGUMENTS = {
    BOOLEAN = function(value, field)
        return value and (field.mask or 1) or 0
    end,
    UINT64 = function(value)
        return UInt64.new(wide.of(value):halves())
    end,
    INT64 = function(value)
        return Int64.new(UInt64.new(wide.of(value):halves()))
    end,
    IPv4 = function(value)
        return Address.ip(("%d.%d.%d.%d"):format((value.address or value):byte(1, 4)))
    end,
    -- Wireshark's text would end at a zero, so that becomes its symbol, U+2400.
    STRING = function(value)
        return type(value) ~= "string" and numbers.decimal(value) or text.lossy(value):gsub("\0", "\226\144\128")
    end,
}

---Wireshark takes no value for a field of these types, and only reads its bytes.
fields.FROM_BYTES = { BYTES = true, GUID = true, IPv6 = true }

---Adds `field` to `parent`. With no value it reads `range`, in the order that `is_big` says.
function fields.add(parent, field, range, value, is_big)
    if value == nil then
        return (is_big == false and parent.add_le or parent.add)(parent, field.handle, range)
    end
    return parent:add(field.handle, range, (ARGUMENTS[field.type] or wide.plain)(value, field))
end

function fields.variant_name(field, id)
    return values.name(field.names, id) or field.names.other
end

---The words for a value, where Wireshark's own would say less.
function fields.describe(field, value)
    if field.names then
        return ("%s (%s)"):format(fields.variant_name(field, value) or "Unknown", numbers.decimal(value))
    elseif field.flags then
        local names = {}
        for _, flag in ipairs(field.flags) do
            names[#names + 1] = fields.has_flag(value, flag) and flag.label or nil
        end
        return numbers.hex(value, field.width) .. (names[1] and (" (%s)"):format(table.concat(names, " | ")) or "")
    elseif field.form == "hex" then
        return numbers.hex(value, field.width)
    elseif field.form == "char" then
        return ("'%s' (U+%04X)"):format(text.printable(text.char(value)), value)
    elseif field.port then
        local a, b, c, d = value.address:byte(1, 4)
        return ("%d.%d.%d.%d:%d"):format(a, b, c, d, value.port)
    elseif field.type == "FLOAT" or field.type == "DOUBLE" then
        return numbers.shortest(value, field.type == "FLOAT" and 32 or 64)
    end
    return nil
end

return fields
