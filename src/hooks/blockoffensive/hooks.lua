-- What BlockOffensive says in Rust code. Keep this file beside the dissector.

---Refuses `entries` if two have the same string under `key`.
local function no_repeats(entries, key)
    local first_with = {}
    for index, entry in ipairs(entries) do
        if first_with[entry[key]] then
            return nil, ("duplicate key in items %d and %d"):format(first_with[entry[key]] - 1, index - 1)
        end
        first_with[entry[key]] = index
    end
end

local hooks = {}

function hooks.validate_compound(compound)
    return no_repeats(compound.value, "item1")
end

function hooks.validate_cs_game_weapon_data(packet)
    return no_repeats(packet.weapon_data_map, 1)
end

function hooks.validate_weapon_data(weapons)
    return no_repeats(weapons.weapon_data, 1)
end

return hooks
