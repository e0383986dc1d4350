SELECT 'company ' || name AS name, 'in ' || city AS value FROM shop_company
UNION ALL SELECT 'category ' || name, 'exists' FROM shop_category
UNION ALL SELECT c.name, printf('%s | %s | %s | %s | %.2f | newsletter %d | %s | %s', email, shop_company.name, tier, joined, credit_limit, newsletter, code, notes)
    FROM shop_customer c JOIN shop_company ON shop_company.id = company_id
UNION ALL SELECT 'product ' || name, printf('%.2f | stock %d | on sale %d | %s', price, stock, on_sale, datasheet) FROM shop_product
UNION ALL SELECT 'product ' || p.name || ' in ' || c.name, 'yes'
    FROM shop_product_categories JOIN shop_product p ON p.id = product_id JOIN shop_category c ON c.id = category_id
UNION ALL SELECT 'order ' || number, name || ' | ' || placed FROM shop_order JOIN shop_customer c ON c.id = customer_id
UNION ALL SELECT 'order ' || number || ' status', status FROM shop_order
UNION ALL SELECT 'order ' || number || ' ' || name, printf('%d', quantity)
    FROM shop_line JOIN shop_order o ON o.id = order_id JOIN shop_product p ON p.id = product_id
UNION ALL SELECT 'user ' || username, printf('%s | active %d | staff %d | superuser %d', email, is_active, is_staff, is_superuser) FROM auth_user
UNION ALL SELECT 'user ' || username || ' password', password FROM auth_user
UNION ALL SELECT 'user ' || username || ' in ' || name, 'yes'
    FROM auth_user_groups JOIN auth_user u ON u.id = user_id JOIN auth_group g ON g.id = group_id
UNION ALL SELECT 'user ' || username || ' may ' || codename, 'yes'
    FROM auth_user_user_permissions JOIN auth_user u ON u.id = user_id JOIN auth_permission p ON p.id = permission_id
UNION ALL SELECT 'group ' || name, 'exists' FROM auth_group
UNION ALL SELECT 'group ' || g.name || ' may ' || codename, 'yes'
    FROM auth_group_permissions JOIN auth_group g ON g.id = group_id JOIN auth_permission p ON p.id = permission_id;
