// SPDX-License-Identifier: CC0-1.0
pragma solidity ^0.8.0;

/// A token that can be made to behave as awkward real ones do, for one holder at a time.
contract Token {
    enum Quirk { None, Blacklisted, ReturnsFalse, ReturnsNothing, MovesNothing }

    event Transfer(address indexed from, address indexed to, uint256 value);

    uint8 public constant decimals = 6;
    mapping(address => uint256) public balanceOf;
    mapping(address => Quirk) quirks;

    function setQuirk(address holder, Quirk quirk) external {
        quirks[holder] = quirk;
    }

    function mint(address[] calldata holders, uint256[] calldata values) external {
        for (uint256 i; i < holders.length; i++) {
            balanceOf[holders[i]] += values[i];
            emit Transfer(msg.sender, holders[i], values[i]);
        }
    }

    function transfer(address to, uint256 value) external returns (bool) {
        Quirk quirk = quirks[msg.sender];
        require(quirk != Quirk.Blacklisted, "blacklisted");
        if (quirk == Quirk.ReturnsFalse || quirk == Quirk.MovesNothing) return quirk == Quirk.MovesNothing;

        balanceOf[msg.sender] -= value;
        balanceOf[to] += value;
        emit Transfer(msg.sender, to, value);
        if (quirk == Quirk.ReturnsNothing) assembly { return(0, 0) }
        return true;
    }
}
