extends: lrgae3
views: AB
