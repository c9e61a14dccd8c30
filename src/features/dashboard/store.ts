import { create } from "zustand";

export const DASHBOARD_TABS = ["overview", "inspector", "history"] as const;
export type DashboardTab = (typeof DASHBOARD_TABS)[number];

export const useDashboard = create<{ open: boolean; tab: DashboardTab }>(() => ({ open: false, tab: "overview" }));

export function toggleDashboard(): void {
  useDashboard.setState(({ open }) => ({ open: !open }));
}
